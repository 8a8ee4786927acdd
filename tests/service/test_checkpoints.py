import pandas as pd
import pytest

from regulome.analytics.expression import prepare_expression
from regulome.analytics.inference.blocks import Regression
from regulome.analytics.simulation import simulate_study
from regulome.loaders.report import Report
from regulome.loaders.study import InferenceSection
from regulome.service import checkpoints
from regulome.service.feedback import Feedback
from regulome.service.inference.inputs import Job
from regulome.service.inference.run import checkpoint_name, run_job


def job(data_seed=0, batches=None, **options):
    study = simulate_study(tfs=8, genes=1600, samples=30, seed=data_seed)
    problem = Regression.of(prepare_expression(study.counts).matrix, study.tfs)
    return Job(problem, batches, InferenceSection(**options))


@pytest.mark.parametrize("options", [{}, {"method": "paper"}], ids=["stable", "paper"])
def test_an_interrupted_run_redoes_no_block_and_gives_the_same_network(
    options, tmp_path, monkeypatch
):
    saved, limit, save = [], [None], checkpoints._save

    def save_until_interrupted(result, path):
        if len(saved) == limit[0]:
            raise KeyboardInterrupt
        save(result, path)
        saved.extend([path.name] * path.exists())

    def run(folder, threads):
        return run_job(job(**options), tmp_path / folder, threads, Report(), Feedback(quiet=True))

    monkeypatch.setattr(checkpoints, "_save", save_until_interrupted)
    whole, whole_findings = run("whole", 2)
    blocks = sorted(saved)

    saved.clear()
    limit[0] = len(blocks) - 2
    with pytest.raises(KeyboardInterrupt):
        run("cut", 1)
    next((tmp_path / "cut").rglob(saved.pop(0))).write_bytes(b"PK\x03\x04 damaged")
    limit[0] = None
    resumed, findings = run("cut", 3)

    assert sorted(saved) == blocks
    pd.testing.assert_frame_equal(resumed.edges, whole.edges, check_exact=True)
    assert findings == whole_findings


def test_other_data_or_options_never_share_blocks():
    jobs = [job(), job(1), job(seed=1), job(method="paper"), job(batches=[0, 1] * 15)]
    assert len({checkpoint_name(each) for each in jobs}) == len(jobs)
    assert checkpoint_name(job()) == checkpoint_name(job(control_sets=5))
