"""A real headless office: the product's own wire to it, and beside that a UNO connection for looking at the result."""

import resource
import time
import uuid
from contextlib import contextmanager
from dataclasses import dataclass

from calc_agent.cli.headless import headless_office
from rig import uno

_FILE_BYTES = 2 << 30


def properties(**values):
    return tuple(uno.createUnoStruct("com.sun.star.beans.PropertyValue", Name=k, Value=v) for k, v in values.items())


def new_pipe():
    """A pipe's name, and the argument that makes an office listen on it."""
    name = f"calc-agent-test-{uuid.uuid4().hex}"
    return name, f"--accept=pipe,name={name};urp;"


def connect(pipe, seconds=90):
    local = uno.getComponentContext()
    resolver = local.ServiceManager.createInstanceWithContext("com.sun.star.bridge.UnoUrlResolver", local)
    deadline = time.monotonic() + seconds
    while True:
        try:
            return resolver.resolve(f"uno:pipe,name={pipe};urp;StarOffice.ComponentContext")
        except uno.Error:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.1)


@dataclass
class Office:
    peer: object
    context: object
    locale: str

    def service(self, name):
        return self.context.ServiceManager.createInstanceWithContext(name, self.context)

    @property
    def version(self):
        """Such as (7, 4)."""
        product = self.service("com.sun.star.configuration.ConfigurationProvider").createInstanceWithArguments(
            "com.sun.star.configuration.ConfigurationAccess", properties(nodepath="/org.openoffice.Setup/Product")
        )
        return tuple(map(int, product.ooSetupVersion.split(".")))

    def open(self, url="private:factory/scalc", **options):
        desktop = self.service("com.sun.star.frame.Desktop")
        return desktop.loadComponentFromURL(url, "_blank", 0, properties(**options))


@contextmanager
def start_office(locale="en-US"):
    # The office inherits this. A flat export of a sheet that is formatted all over would fill the disk.
    if resource.getrlimit(resource.RLIMIT_FSIZE)[0] == resource.RLIM_INFINITY:
        resource.setrlimit(resource.RLIMIT_FSIZE, (_FILE_BYTES, resource.RLIM_INFINITY))
    pipe, accept = new_pipe()
    settings = {
        "/org.openoffice.Setup/L10N/ooSetupSystemLocale": locale,
        "/org.openoffice.Office.Linguistic/General/DefaultLocale": locale,
    }
    with headless_office(settings, [accept]) as peer:
        yield Office(peer, connect(pipe), locale)
