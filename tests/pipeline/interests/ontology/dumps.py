"""Tiny ontologies, and what an import makes of them."""

import io
import tarfile

HEADER = "url\ttitle\tdescription\tcategory\n"
MATH = "http://math.test/\tAlgebra\tTheorems and proofs\tTop/Science/Math\n"
GOLF = "http://golf.test/\tGolf\tPutting and courses\tTop/Sports/Golf\n"


def written(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def archive(members, mode="w:gz"):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=mode) as tar:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return packed.getvalue()


CURLIE = {
    "curlie-rdf/rdf-Science-c.tsv": b'http://math.test/\t"Algebra\tProofs\t7\n',
    "curlie-rdf/rdf-Science-s.tsv": b"7\tScience/Math\t1\tAbout numbers\t\t\n",
}
