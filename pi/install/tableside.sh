#!/bin/sh
# The installed `tableside` command. Under sudo it runs as the service's user, who owns the games.
if [ "$(id -u)" = 0 ]; then
    exec /usr/sbin/runuser -u tableside -- /opt/tableside/venv/bin/tableside "$@"
fi
exec /opt/tableside/venv/bin/tableside "$@"
