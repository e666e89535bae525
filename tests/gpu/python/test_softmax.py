import pytest
import torch


@pytest.mark.parametrize("width", [33, 1024])
def test_rows_add_up_to_one(width: int) -> None:
    shares = torch.randn(8, width, device="cuda").softmax(1)
    torch.testing.assert_close(shares.sum(1).cpu(), torch.ones(8))
