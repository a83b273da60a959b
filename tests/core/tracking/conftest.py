import pytest

from core.tracking.fast import covariances, root_chunks


@pytest.fixture
def ways(monkeypatch):
    """The list of the quick ways that the filter tries. One that fails its check is followed by the next."""
    tried = []

    def watch(module, name, label):
        original = getattr(module, name)

        def watched(*arguments):
            result = original(*arguments)
            tried.append(label(result, *arguments))
            return result

        monkeypatch.setattr(module, name, watched)

    watch(covariances, "_at_once", lambda run, *_: "banded" if run else "not banded")
    watch(covariances, "_in_chunks", lambda *_: "chunks")
    watch(covariances, "_step_by_step", lambda _, run, begin, *__: "singly again" if begin else "singly")
    watch(
        root_chunks, "_in_chunks", lambda right, *span: "root chunks" if right == span[-1] - span[-2] else "cut short"
    )
    return tried
