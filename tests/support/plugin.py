"""Make pytest run notebooks as JupyterLab does."""

import os

import pytest
from nbval.plugin import IPyNbFile


def show_kernels_no_pytest():
    # Where it sees this variable, ipykernel does not capture the lines that C++ code writes.
    os.environ.pop("PYTEST_CURRENT_TEST", None)


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call():
    show_kernels_no_pytest()


def pytest_collectstart(collector):
    if isinstance(collector, IPyNbFile):
        start_kernel = collector.setup

        def setup():
            show_kernels_no_pytest()
            start_kernel()

        collector.setup = setup


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_make_scheduler(config, log):
    """The cells of one notebook need one kernel, so they must go to one worker."""
    if config.option.nbval or config.option.nbval_lax:
        from xdist.scheduler import LoadFileScheduling

        return LoadFileScheduling(config, log)
    return None
