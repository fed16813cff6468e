import pytest

from ui.gestures import Dispatcher


class Stopped(BaseException):
    """As Streamlit stops a run that is out of date."""


def gestures(dispatcher, *components):
    return [
        {"serial": serial, "component": component, "session": dispatcher.session}
        for serial, component in enumerate(components, 1)
    ]


def test_repeated_gestures_are_handled_once_and_in_order():
    dispatcher, heard = Dispatcher(), []
    dispatcher.handlers = dict.fromkeys("ab", lambda gesture: heard.append(gesture["component"]))
    assert dispatcher.deliver(gestures(dispatcher, *"ab"), "b")
    assert dispatcher.deliver(gestures(dispatcher, *"aba"), "a")
    assert not dispatcher.deliver(gestures(dispatcher, *"ab"), "b")
    assert not dispatcher.deliver(gestures(Dispatcher(), *"aaaa"), "a")
    assert heard == list("aba")


@pytest.mark.parametrize(("fault", "confirmed"), [(Stopped, 0), (ValueError, 1)])
def test_a_stopped_gesture_stays_due_and_a_failed_one_does_not(fault, confirmed):
    def handler(_):
        raise fault

    dispatcher = Dispatcher()
    dispatcher.handlers["a"] = handler
    with pytest.raises(fault):
        dispatcher.deliver(gestures(dispatcher, "a"), "a")
    assert dispatcher.confirmed == confirmed
