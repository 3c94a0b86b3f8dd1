"""Try the Clickscape that is installed beside this Python. The argument is a clean copy of its source."""

import io
import re
import subprocess
import sys
import sysconfig
import tomllib
from contextlib import chdir
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import urllib3

COMMAND = Path(sysconfig.get_path("scripts"), "clickscape")
INSTALLED = Path(sysconfig.get_path("purelib"), "clickscape")
UNTIL_ANALYSED = urllib3.Retry(total=180, backoff_factor=1, backoff_max=1, status_forcelist=[409])


def check_files(source: Path) -> None:
    packages = tomllib.loads((source / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]["package-dir"]
    for package, folder in packages.items():
        assert list(find_spec(package).submodule_search_locations) == [str(INSTALLED / folder)], package
        files = [file.relative_to(source) for file in (source / folder).rglob("*") if file.is_file()]
        missing = [str(file) for file in files if not (INSTALLED / file).is_file()]
        assert not missing, f"The install lacks {missing}. See package-data in pyproject.toml."


def check_demo() -> None:
    arguments = [COMMAND, "--workspace", "workspace", "--port", "0", "--no-browser"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.findall(r"http://\S+(?=/)", server.stdout.readline())[0]
            get(f"{address}/health")
            assets = re.findall(r'(?:src|href)="\.?(/[^"]+)"', get(f"{address}/").decode())
            assert any(asset.startswith("/assets/") for asset in assets)
            for asset in assets:
                get(address + asset)
            assert "manifest.json" in ZipFile(io.BytesIO(get(f"{address}/download/extension.zip"))).namelist()
            assert get(f"{address}/download/clusters.csv").count(b"\n") > 2
        finally:
            server.terminate()


def check_commands() -> None:
    subprocess.run([sys.executable, "-m", "clickscape.sample_data", "events.csv", "--visitors", "300"], check=True)
    for command, out in (("analyze", "results"), ("report", "report.html")):
        subprocess.run([COMMAND, command, "events.csv", "--out", out, "--workspace", "workspace"], check=True)
    assert Path("results/visitors.csv").read_bytes().count(b"\n") == 301
    assert "plotly" in Path("report.html").read_text("utf-8")


def get(url: str) -> bytes:
    response = urllib3.request("GET", url, retries=UNTIL_ANALYSED, timeout=60)
    assert response.status == 200, f"{url} answered {response.status}"
    return response.data


if __name__ == "__main__":
    check_files(Path(sys.argv[1]))
    with TemporaryDirectory() as scratch, chdir(scratch):
        check_demo()
        check_commands()
    print(f"The install in {INSTALLED} is whole, and works on Python {sysconfig.get_python_version()}.")
