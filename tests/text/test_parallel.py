import operator
import os

from resolver.text.parallel import in_parallel


def test_results_come_in_order_from_other_processes():
    assert list(in_parallel(abs, range(0, -8, -1), 2, share=1)) == list(range(8))
    assert os.getpid() not in set(in_parallel(operator.call, [os.getpid] * 4, 2, share=1))


def test_little_work_stays_in_this_process():
    assert set(in_parallel(operator.call, [os.getpid] * 4, 2, share=3)) == {os.getpid()}
