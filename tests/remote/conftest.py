import pytest

from tests.rig.shell import Shell
from tests.rig.ssh import Sshd


@pytest.fixture
def shell(desk):
    with Shell(desk) as shell:
        yield shell


@pytest.fixture
def bare_sshd(monkeypatch):
    with Sshd() as sshd:
        monkeypatch.setenv("PATH", sshd.path)
        yield sshd


@pytest.fixture
def sshd(bare_sshd):
    bare_sshd.install("trueaim")
    return bare_sshd
