"""The models, one subfolder each."""

# Loading it registers this package's classes, which must not happen while one of their modules is half imported.
import transformers  # noqa: F401
