"""Where the server listens, and which addresses are local."""

from dashboard import cli
from dashboard.shell.share import is_local


def test_the_command_listens_locally_unless_asked():
    assert cli.parse(["--server.port", "9"]) == (["--server.port", "9"], None)
    assert cli.parse(["--room", "10.1.2.3"]) == (["--server.address=0.0.0.0", "--browser.serverAddress=10.1.2.3"], None)
    assert all(map(is_local, ["http://localhost:1/", "http://127.0.0.2/", "http://[::1]/", "http://0.0.0.0/"]))
    assert not any(map(is_local, ["http://10.1.2.3:1/", "https://example.org/"]))
