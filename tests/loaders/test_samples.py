import pytest

from regulome.analytics.errors import InputError
from regulome.loaders.samples import SampleTable

SAMPLES = ["1-a", "1-b", "2-a", "2-b"]
CLEAN = "sample,run,stress\n1-a,7,cold\n1-b,7,None\n2-a,8,cold\n2-b,8,None\n"


@pytest.fixture
def batches(write, report):
    def batches(content, samples=SAMPLES, **roles):
        table = SampleTable.read(write("samples.txt", content), {"batch": "run"} | roles, report)
        return table.batches(table.rows_of(samples, report)).tolist()

    return batches


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "Run;Name\n8;2-B\n7;1-B\n9;3-A\n8;2-A\n7;1-A\n",
        '"run" "stress"\n"1-a" 7 "cold"\n"1-b" 7 "no"\n"2-a" 8 "cold"\n"2-b" 8 "no"\n',
        "My samples\n" + CLEAN + "2-b,8,None\n",
    ],
)
def test_a_sample_table_as_people_save_it(content, batches):
    assert batches(content) == [0, 0, 1, 1]


def test_names_that_tools_have_changed_still_match(batches):
    assert batches(CLEAN, ["X1.a", "X1.b", "bams/2-a.bam", "bams/2-b.bam"]) == [0, 0, 1, 1]


def test_names_that_differ_only_in_case_stay_apart(batches):
    assert batches("name,run\ncNF,1\nCNF,2\n", ["CNF", "cNF", "CNF"]) == [0, 1, 0]


@pytest.mark.parametrize(
    ("content", "roles", "cause"),
    [
        (CLEAN.replace("2-b", "3-b"), {}, "describe 1 of the matrix's samples, such as 2-b"),
        (CLEAN + "2-b,9,None\n", {}, "one row"),
        (CLEAN.replace("2-a,8", "2-a,NA"), {}, "line 4: no batch"),
        ("name,run,c\n1-a,7,x\n1-b,7,NA\n2-a,8,y\n2-b,8,y\n", {"condition": "c"}, "just as the"),
        (CLEAN, {"batch": "stress", "condition": "stress"}, "just as the treatment"),
        (CLEAN.replace("stress", "Treatment"), {"batch": "Treatment"}, "just as the treatment"),
    ],
)
def test_a_bad_sample_table_is_explained(content, roles, cause, batches):
    with pytest.raises(InputError, match=cause):
        batches(content, **roles)
