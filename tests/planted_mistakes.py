"""`make test-mistakes`: plant a real mistake in each lesson, and see its claims catch it."""

import pytest
from lessons import LESSONS, run_with_claims

from course_utils.teaching.files import read_notebook

MISTAKES = {
    "00 a step uphill": ("learner.assign_sub(", "learner.assign_add("),
    "01 no optimizer step": ("    optimizer.apply(gradients, network.trainable_variables)\n", ""),
    "02 scaled before the split": (".fit(measurements[rows])", ".fit(measurements)"),
    "03 a mean over all rows": ("known_mean(train_rows, column)", "known_mean(passengers, column)"),
    "04 adapted on all rows": (
        "encode(inputs, as_columns(table))",
        "encode(inputs, as_columns(patients))",
    ),
    "05 trained on the test rows": (".train(train_people, valid=", ".train(people, valid="),
    "06 TF-IDF from all rows": (
        'min_df=2).fit(train["sentence"])',
        'min_df=2).fit(pd.concat([train, test])["sentence"])',
    ),
    "07 an untrained body": (
        "return network, body, log",
        "return network, build_body(features), log",
    ),
    "08 a frozen backbone": (
        "backbone.token_embedding.trainable = False",
        "backbone.trainable = False",
    ),
    "09 other batches on resuming": (
        "trained(sequential, shuffle=False,",
        "trained(sequential, shuffle=True,",
    ),
    "10 a leaking column": ('"boat, body"', '"body"'),
    "11 a mean on each replica": (
        "tf.nn.compute_average_loss(row_losses, global_batch_size=batch_size)",
        "tf.reduce_mean(row_losses)",
    ),
}


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_the_claims_catch_a_mistake(lesson, tmp_path):
    ((right, wrong),) = (edit for name, edit in MISTAKES.items() if name[:2] == lesson.stem[:2])
    notebook = read_notebook(lesson)
    (cell,) = (c for c in notebook.cells if c.cell_type == "code" and right in c.source)
    cell.source = cell.source.replace(right, wrong)
    # Outputs are not compared, since they would differ for a harmless edit too.
    run = run_with_claims(notebook, lesson.stem, tmp_path, compare_outputs=False)
    assert run.returncode and "AssertionError" in run.stdout, run.stdout
