"""What needs no browser: the files for Excel, the server, and writing the site."""

import json
import re
import subprocess
import sys
from pathlib import Path
from urllib.request import ProxyHandler, build_opener
from xml.etree.ElementTree import fromstring

import pytest

from tests.needs import program
from xlreg.errors import XlregError
from xlreg.functions import CATALOGUE
from xlreg.hosts.browser import parts
from xlreg.hosts.browser.manifest import functions_metadata, manifest
from xlreg.hosts.browser.site import ENGINE, open_server, web, write

URL = "https://example.org/r&d/xlreg"


def test_every_function_is_declared_with_what_keeps_a_blank_from_being_zero():
    metadata = functions_metadata()
    assert metadata["allowErrorForDataTypeAny"]
    assert [each["id"] for each in metadata["functions"]] == list(CATALOGUE)
    for each in metadata["functions"]:
        assert each["options"] == {"requiresAddress": True, "requiresParameterAddresses": True}
        assert each["result"]["dimensionality"] == "matrix"
        assert len({parameter["name"] for parameter in each["parameters"]}) == len(each["parameters"])


def test_the_manifests_id_follows_from_its_address():
    def identity(url):
        return fromstring(manifest(url)).findtext("{*}Id")

    assert identity(URL) == identity(URL + "/") != identity("https://example.org/other")


@pytest.mark.parametrize("url", ["http://example.org", "example.org/xlreg", "https://", "https://example.org/?a=1"])
def test_an_address_that_excel_cannot_use_is_refused_before_anything_is_written(tmp_path, url):
    with pytest.raises(XlregError, match="https address"):
        list(web(tmp_path / "site", url))
    assert not (tmp_path / "site").exists()


def test_without_node_the_first_run_says_what_it_needs(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("PATH", "")
    with pytest.raises(XlregError, match=r"needs npm.*Node\.js"):
        list(web(tmp_path / "site"))


def test_a_users_own_files_are_never_replaced_but_an_earlier_site_is(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(XlregError, match="would be lost"):
        write({"index.html": b"site", ENGINE: b"1"}, tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
    for version in (b"1", b"2"):
        write({"index.html": version, ENGINE: version}, tmp_path / "site")
    assert (tmp_path / "site/index.html").read_text() == "2"


def test_the_server_is_on_loopback_and_moves_if_its_port_is_taken(tmp_path):
    with open_server(tmp_path, port=0) as first, open_server(tmp_path, first.server_port) as second:
        assert first.server_address[0] == second.server_address[0] == "127.0.0.1"
        assert first.server_port != second.server_port


def test_the_types_are_checked_against_the_versions_that_are_shipped():
    checked = json.loads(Path(__file__).with_name("package.json").read_text())["devDependencies"]
    assert set(parts.NPM) <= {f"{name}@{version}" for name, version in checked.items()}


@pytest.mark.system
def test_microsofts_tool_reads_the_manifest_and_all_that_it_names_is_in_the_site(tmp_path, node_modules):
    list(web(tmp_path, URL))
    script = "require('office-addin-manifest').OfficeAddinManifest.readManifestFile(process.argv[1])"
    command = [
        program("node"),
        "-e",
        f"{script}.then((read) => console.log(JSON.stringify(read)))",
        tmp_path / "manifest.xml",
    ]
    read = json.loads(subprocess.run(command, cwd=node_modules, capture_output=True, check=True).stdout)
    assert (read["hosts"], read["defaultSettings"]["sourceLocation"]) == (["Workbook"], f"{URL}/taskpane.html")

    tags = list(fromstring((tmp_path / "manifest.xml").read_bytes()).iter())
    addresses = {value for tag in tags if (value := tag.get("DefaultValue", "")).startswith("https:")}
    assert all((tmp_path / address.removeprefix(f"{URL}/")).is_file() for address in addresses)
    assert "/functions.json\n  Access-Control-Allow-Origin: *" in (tmp_path / "_headers").read_text()
    assert {tag.get("resid") for tag in tags} <= {tag.get("id") for tag in tags}


@pytest.mark.system
def test_the_site_has_each_licence_text_that_its_notice_names(site):
    names = set(re.findall(r"licences/\S+", (site[0] / "NOTICE.txt").read_text()))
    assert names == {f"licences/{path.name}" for path in site[0].glob("licences/*")}
    texts = " ".join((site[0] / name).read_text(encoding="utf-8") for name in names)
    for words in ("Mozilla Public License Version 2.0", "PYTHON SOFTWARE FOUNDATION LICENSE", "Chart.js Contributors"):
        assert words in texts


@pytest.mark.system
def test_the_command_serves_the_page_until_it_is_stopped():
    program("npm")
    with subprocess.Popen([sys.executable, "-m", "xlreg", "web"], stdout=subprocess.PIPE, text=True) as command:
        try:
            address = next(found[0] for line in command.stdout if (found := re.search(r"http://127.0.0.1:\d+/", line)))
            with build_opener(ProxyHandler({})).open(address + "lib/pyodide.mjs") as reply:
                assert reply.headers["Content-Type"] == "text/javascript"
        finally:
            command.terminate()
