"""Shell completion, in a real Bash and through the other shells' hooks."""

import os
import subprocess

import pytest

COMPLETE = """
offlattice --install-completion > /dev/null || exit
source ~/.bash_completions/offlattice.sh
hook=$(complete -p offlattice | sed 's/.*-F \\([^ ]*\\).*/\\1/')
for line in "$@"; do
    read -ra COMP_WORDS <<< "$line"
    COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
    $hook offlattice
    echo "${COMPREPLY[*]}"
done
"""
COMPLETIONS = {
    "offlattice ke": "keygen key",
    "offlattice key c": "convert",
    "offlattice sign file --pass": "--passphrase-file",
    "offlattice key convert a.key --layout b": "bouncycastle",
    "offlattice keygen mayo1-": "mayo1-r1 mayo1-r2 mayo1-r3",
    "offlattice key show raw --scheme pm": "pmi136 pmi84",
}


def test_bash(program, tmp_path):
    environment = os.environ | {"HOME": str(tmp_path), "PATH": f"{program.parent}:{os.defpath}"}
    command = ["bash", "-c", COMPLETE, "bash", *COMPLETIONS]
    lines = subprocess.check_output(command, env=environment, text=True).splitlines()
    assert [set(line.split()) for line in lines] == [set(c.split()) for c in COMPLETIONS.values()]
    assert "offlattice.sh" in (tmp_path / ".bashrc").read_text()


@pytest.mark.parametrize("shell", ["zsh", "fish"])
def test_other_shells(program, shell):
    request = {
        "_OFFLATTICE_COMPLETE": f"complete_{shell}",
        "_TYPER_COMPLETE_ARGS": "offlattice key sh",
        "_TYPER_COMPLETE_FISH_ACTION": "get-args",
    }
    assert "show" in subprocess.check_output([program], env=os.environ | request, text=True)
