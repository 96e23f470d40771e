import pytest


@pytest.fixture
def attach(book, tmp_path):
    def attach(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        book.job.attachments[name] = path
        return name

    return attach
