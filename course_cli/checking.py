"""Judge the answers in saved notebooks. Each notebook that has one gets a kernel of its own."""

import asyncio
import os
import subprocess
import tempfile
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat.v4 import new_code_cell, new_notebook
from tqdm import tqdm

from course_cli import answers, files, saved, starters
from course_cli.answers import Answer, Lesson, Verdict
from course_cli.errors import Failed
from course_cli.kernel import OwnKernel

EXERCISE_SECONDS, PROJECT_SECONDS, START_SECONDS = 60, 600, 300


@dataclass(frozen=True)
class Checker:
    lessons: Sequence[Lesson]
    seed: int
    timeout: int | None
    jobs: int

    async def check_all(self, paths: Sequence[Path]) -> dict[Path, dict[str, Verdict]]:
        """Return each notebook's verdicts. One that cannot be read has one, under no name."""
        free = asyncio.Semaphore(self.jobs)
        style = {"unit": "notebook", "leave": False, "disable": None}  # on a terminal only
        with tqdm(desc="Checking", total=len(paths), **style) as progress:

            async def check(path: Path) -> dict[str, Verdict]:
                async with free:
                    verdicts = await self.check_one(path)
                progress.update()
                return verdicts

            try:
                # Unlike gather, this waits after Ctrl-C until every task has stopped its kernel.
                async with asyncio.TaskGroup() as group:
                    tasks = {path: group.create_task(check(path)) for path in paths}
            except* Failed as failures:
                raise failures.exceptions[0] from None
        return {path: task.result() for path, task in tasks.items()}

    async def check_one(self, path: Path) -> dict[str, Verdict]:
        try:
            notebook = saved.read(path)
            lesson = answers.lesson_of(notebook, path, self.lessons)
            found = answers.answers_in(notebook, lesson)
        except (Failed, OSError) as error:
            return {"": Verdict("error", str(error))}
        verdicts = {name: item for name, item in found.items() if isinstance(item, Verdict)}
        waiting = [(name, item) for name, item in found.items() if isinstance(item, Answer)]
        while waiting:
            async with _kernel(lesson) as client:
                while waiting:
                    name, answer = waiting.pop(0)
                    verdicts[name] = await self._judge(client, lesson, name, answer)
                    if verdicts[name].state == "error":  # the kernel may be busy or dead
                        break
        return {name: verdicts[name] for name in found}

    async def _judge(
        self, client: NotebookClient, lesson: Lesson, name: str, answer: Answer
    ) -> Verdict:
        default = PROJECT_SECONDS if files.is_project(lesson.path) else EXERCISE_SECONDS
        limit = self.timeout or default
        code = "\n".join(starters.code_of(answer.code)) + "\n"
        arguments = (lesson.path.stem, name, code, answer.functions, self.seed)
        try:
            outputs = await _run(client, f"judging.judge{arguments!r}", limit)
        except CellTimeoutError:
            return Verdict("error", f"It did not finish in {limit} seconds. Is a loop endless?")
        except DeadKernelError:
            return Verdict("error", "The kernel died. Did it run out of memory?")
        except CellExecutionError as error:
            return Verdict("error", f"The check was stopped by {error.ename}: {error.evalue}")
        shown = [output.get("data", {}).get("application/json") for output in outputs]
        if not any(shown):
            return Verdict("error", "The check ended without a result.")
        return Verdict(**next(filter(None, reversed(shown))))


@asynccontextmanager
async def _kernel(lesson: Lesson) -> AsyncIterator[NotebookClient]:
    """Start a kernel in an empty folder. Both are gone afterwards, whatever an answer did."""
    with tempfile.TemporaryDirectory(prefix="course-check-", ignore_cleanup_errors=True) as folder:
        manager = OwnKernel()
        client = NotebookClient(new_notebook(), manager, startup_timeout=START_SECONDS)
        client.log.disabled = True  # it would repeat the errors that the table lists
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        try:
            try:
                await client.async_start_new_kernel(
                    cwd=folder, env=os.environ | {"TMPDIR": folder}, **quiet
                )
                await client.async_start_new_kernel_client()
                start = f"from course_cli import judging; judging.start({lesson.path.stem!r})"
                await _run(client, start, START_SECONDS)
            except (RuntimeError, CellExecutionError, CellTimeoutError) as error:
                raise Failed(
                    f"The checks of {lesson.path.stem} could not start. {error}"
                ) from error
            yield client
        finally:
            if client.kc:
                client.kc.stop_channels()
            if manager.has_kernel:
                await manager.shutdown_kernel(now=True)


async def _run(client: NotebookClient, code: str, seconds: int) -> list[dict]:
    client.nb.cells, client.timeout = [new_code_cell(code)], seconds
    try:
        return (await client.async_execute_cell(client.nb.cells[0], 0)).outputs
    except DeadKernelError:
        # nbclient reports Ctrl-C, which cancels this task, as a dead kernel.
        if (task := asyncio.current_task()) and task.cancelling():
            raise asyncio.CancelledError from None
        raise
