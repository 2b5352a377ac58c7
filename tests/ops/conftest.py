import pytest
from celery import current_app


@pytest.fixture
def messages():
    """Reads a queue of the real embedded broker, giving each message's task arguments."""

    def drain(queue):
        found = []
        with current_app.connection_for_read() as connection:
            inbox = current_app.amqp.queues[queue].bind(connection.default_channel)
            inbox.declare()
            while message := inbox.get(no_ack=True):
                found.append(message.decode()[0])
        return found

    drain("short")
    drain("long")
    return drain
