#!/bin/sh
# cage's one client. It keeps the dealer display running, and starts Chromium again when the page stops.
# Chromium outlives its renderer and reloads nothing, so only the page's own heartbeat shows that it is alive.
set -u

table=${DISPLAY_URL%/}
profile=$HOME/profile
most_silence=5
most_start=60

# The unit looks for this.
touch "$HOME/started"

# In seconds. It fails while the table is away, which is no fault of the page.
silence() { curl --silent --fail --noproxy '*' --max-time 2 "$table/api/kiosk"; }
seconds() { cut -d. -f1 /proc/uptime; }

page_is_well() {
    kill -0 "$browser" 2>/dev/null || return 1
    quiet=$(silence) || return 0
    running=$(($(seconds) - started))
    # One that has not been heard since it was started is still starting.
    [ "$quiet" -lt $most_silence ] || { [ $((quiet + 1)) -ge "$running" ] && [ "$running" -lt $most_start ]; }
}

browser=
trap '[ -z "$browser" ] || kill -KILL "-$browser"; exit' INT TERM
while :; do
    # A page that failed to load would stay on Chromium's error.
    until silence >/dev/null; do sleep 1; done
    rm -f "$profile"/Singleton*
    started=$(seconds)
    setsid chromium --kiosk --ozone-platform=wayland --user-data-dir="$profile" \
        --no-first-run --noerrdialogs --hide-crash-restore-bubble --disable-pinch --overscroll-history-navigation=0 \
        --disable-background-networking --disable-component-update \
        --autoplay-policy=no-user-gesture-required "$table/?kiosk" &
    browser=$!
    while sleep 1 && page_is_well; do :; done
    echo "The display has stopped. Starting it again." >&2
    kill -KILL "-$browser" 2>/dev/null
    wait "$browser"
done
