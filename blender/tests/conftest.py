import pytest

import noiseloom
import reference


@pytest.fixture(autouse=True)
def blender_with_add_on():
    reference.reset()
    noiseloom.register()
    yield
    noiseloom.unregister()
