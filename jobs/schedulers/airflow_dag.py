"""An Airflow 3 DAG: re-adapt, then score. /opt/lexadapt is a virtualenv with lexadapt."""

from datetime import UTC, datetime

from airflow.providers.standard.operators.bash import BashOperator
from airflow.sdk import DAG

LEXADAPT = "/opt/lexadapt/bin/lexadapt"
DUMPS, STORE, SCORES = "/srv/reviews/dumps", "/srv/reviews/store", "/srv/reviews/scores"

with DAG(
    "lexadapt_nightly",
    schedule="30 4 * * *",
    start_date=datetime(2026, 1, 1, tzinfo=UTC),
    catchup=False,
    max_active_runs=1,
):
    # Airflow keeps the last line as the XCom, but only of a task that succeeds. So this task
    # succeeds whenever there is a summary, and `check` fails in its place.
    adapt = BashOperator(
        task_id="adapt",
        bash_command=f"summary=$({LEXADAPT} run {DUMPS} --store {STORE} --json); "
        '[ -n "$summary" ] && printf "%s\\n" "$summary"',
    )
    # The summary quotes reviews, so only a number from it may reach the shell.
    check = BashOperator(
        task_id="check",
        bash_command="exit {{ macros.json.loads(ti.xcom_pull('adapt'))['exit_code'] | int }}",
    )
    # After a rejection the published lexicon is still good, so scoring goes ahead.
    score = BashOperator(
        task_id="score",
        bash_command=f"{LEXADAPT} score {DUMPS} -o {SCORES}/ --lexicon {STORE}/lexicon.parquet",
        retries=2,
    )
    adapt >> [check, score]
