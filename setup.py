"""Maps each source folder to `cxr_report.<folder>`, and `api/` to `cxr_report` itself."""

from setuptools import find_packages, setup

FOLDERS = [
    "checkpoints",
    "clinical",
    "datasets_scripts",
    "evaluation",
    "imaging",
    "interchange",
    "model_cards",
    "modeling",
    "pipelines",
    "spaces",
    "training",
]
ROOTS = {"cxr_report": "api"} | {f"cxr_report.{folder}": folder for folder in FOLDERS}

setup(
    package_dir=ROOTS,
    packages=[*ROOTS, *(f"{name}.{sub}" for name, folder in ROOTS.items() for sub in find_packages(folder))],
)
