"""`python -m cxr_report.cli`, the form that torchrun and `accelerate launch` can start."""

from cxr_report.cli.main import main

if __name__ == "__main__":
    main()
