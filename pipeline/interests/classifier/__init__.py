"""The page classifier, which gives a page one category of the ontology."""

METHODS = ("recommended", "knn")
ENCODER = "Xenova/all-MiniLM-L6-v2"  # all-MiniLM-L6-v2 as ONNX
