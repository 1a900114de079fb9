import pytest

from prall import World2, World3


@pytest.fixture(params=[World2, World3], ids=["2D", "3D"])
def world(request):
    return request.param()


@pytest.fixture
def v(world):
    """Makes a vector in the dimensions of `world`."""
    return lambda x=0, y=0: (x, y, 0)[: world.dimensions]
