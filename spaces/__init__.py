"""Gradio apps. Keep this file free of imports: Gradio imports any module named `spaces`."""
