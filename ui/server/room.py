"""Serving a room: the names by which visitors may reach this machine, and the one to hand out."""

import re
import socket
from collections.abc import Sequence
from contextlib import suppress
from ipaddress import ip_address

import psutil

FIRST_PORT = 8501
MAX_UPLOAD_MB = 20  # a class's files all stay in memory
# Containers, virtual machines and tunnels, which the room's network seldom reaches.
VIRTUAL_INTERFACE = re.compile(r"docker|br-|bridge|veth|virbr|vmnet|vmware|vbox|virtual|u?tun|wg")


def network_addresses() -> list[str]:
    """Return this machine's IPv4 addresses that others may reach, the likeliest first."""
    working = {name for name, status in psutil.net_if_stats().items() if status.isup}
    found = [
        (bool(VIRTUAL_INTERFACE.match(interface.lower())), ip_address(entry.address))
        for interface, entries in psutil.net_if_addrs().items()
        for entry in entries
        if interface in working and entry.family == socket.AF_INET
    ]
    found.sort(key=lambda pair: pair[0] or pair[1].is_link_local)
    return [str(address) for _, address in found if not address.is_loopback]


def allowed_hosts(names: Sequence[str]) -> list[str]:
    """Return `names`, this machine's own names, the short form of each, and its addresses.

    Other names stay refused, so that no web site can point its own name at this server.
    """
    full = [*names, socket.gethostname(), socket.getfqdn()]
    short = [name.split(".")[0] for name in full]
    ipv6 = [
        entry.address.split("%")[0]
        for entries in psutil.net_if_addrs().values()
        for entry in entries
        if entry.family == socket.AF_INET6
    ]
    # Only an IPv4 address ends in a number. All are allowed, since the one that visitors type
    # may be a router's or a container host's, or change with the Wi-Fi.
    ipv4 = [f"*.{number}" for number in range(256)]
    return ["localhost", *full, *short, *(f"{name}.local" for name in short), *ipv6, *ipv4]


def free_port() -> int:
    """Return the first port from `FIRST_PORT` on that nothing listens on, or else any free one."""
    for port in range(FIRST_PORT, FIRST_PORT + 100):
        with suppress(OSError), socket.create_server(("", port)):
            return port
    with socket.create_server(("", 0)) as probe:
        return int(probe.getsockname()[1])


def announcement(hosts: Sequence[str], port: int) -> str:
    """Return what the lecturer reads in the terminal: the address to hand out, then the others."""
    addresses = [f"http://{host}:{port}" for host in hosts]
    lines = [
        f"Hand out this address:  {addresses[0]}"
        if addresses
        else "This machine is on no network, so there is no address to hand out.",
        *(f"It also answers at:     {address}" for address in addresses[1:]),
        f"On this machine:        http://localhost:{port}",
        "Anyone on the network can open it, with no login. Ctrl+C stops the server.",
    ]
    return "\n".join(lines)


def streamlit_options(names: Sequence[str], hosts: Sequence[str], port: int) -> list[str]:
    """Return the options of `streamlit run` that open the app to the network."""
    options = [
        ("server.address", "0.0.0.0"),
        ("server.port", port),
        ("server.maxUploadSize", MAX_UPLOAD_MB),
        ("browser.serverAddress", hosts[0] if hosts else "localhost"),
        ("logger.hideWelcomeMessage", "true"),
        *(("server.allowedHosts", host) for host in allowed_hosts(names)),
    ]
    return [f"--{name}={value}" for name, value in options]
