import pytest

from regulome.analytics.errors import InputError
from regulome.loaders.study import read_study


def test_paths_are_relative_to_the_study_and_take_globs(write):
    files = [write(f"odd [folder]/peaks/{name}/targets.txt", "") for name in "ab"]
    text = 'name = "x"\r\n[networks.dap]\r\nfile = "peaks/**/*.txt"\r\n'
    study = read_study(write("odd [folder]/study.toml", text.encode("utf-8-sig")))
    assert study.networks["dap"].file == files


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[genes]\nanotation = 'f'", "genes: Unknown key 'anotation'. Did you mean annotation?"),
        ("[genes]\ntfs = 'absent'", "genes.tfs: There is no file"),
        ("[networks.inferred]\nfile = 'f'", "kept for what Regulome makes"),
        ("[networks.'a+b']\nfile = 'f'", "cannot name a network"),
        ("[networks.a]\nkind = 'binds'", "networks.a.file: Give this key"),
        ("[expression]\nmatrix = 'f'", "needs to know the TFs"),
        ("[inference]\npenalty = -1", "inference.penalty: .* greater than 0"),
        ("[genes", "not valid TOML"),
    ],
)
def test_a_bad_study_names_the_key(text, cause, write):
    write("f", "")
    with pytest.raises(InputError, match=cause):
        read_study(write("study.toml", f'name = "x"\n{text}'))
