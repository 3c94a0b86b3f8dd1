"""From a page to its category."""

METHODS = ("recommended", "knn")
ENCODER = "Xenova/all-MiniLM-L6-v2"  # all-MiniLM-L6-v2 as ONNX
