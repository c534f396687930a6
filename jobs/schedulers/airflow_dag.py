"""An Airflow 3 DAG: re-adapt, then score. /opt/lexadapt holds a virtualenv and a checkout."""

from datetime import UTC, datetime

from airflow.providers.standard.operators.bash import BashOperator
from airflow.sdk import DAG

DUMPS, STORE, SCORES = "/srv/reviews/dumps", "/srv/reviews/store", "/srv/reviews/scores"

with DAG(
    "lexadapt_nightly",
    schedule="30 2 * * *",
    start_date=datetime(2026, 1, 1, tzinfo=UTC),
    catchup=False,
    max_active_runs=1,
):
    # The JSON summary is the last line, which Airflow keeps as the task's XCom.
    adapt = BashOperator(
        task_id="adapt",
        bash_command=f"/opt/lexadapt/bin/lexadapt run {DUMPS} --store {STORE} --json",
    )
    # After a rejection the published lexicon is still good, so scoring goes ahead.
    score = BashOperator(
        task_id="score",
        bash_command=f"/opt/lexadapt/bin/python -m jobs.bulk_score {DUMPS} -o {SCORES} "
        f"--lexicon {STORE}/lexicon.parquet",
        cwd="/opt/lexadapt/checkout",
        trigger_rule="all_done",
        retries=2,
    )
    # A DAG run takes its state from its last tasks, so this one shows a failure of either.
    done = BashOperator(task_id="done", bash_command="true")
    adapt >> score
    [adapt, score] >> done
