#!/bin/sh
# A container's timer: runs `speedbonbon backup`, with these arguments, at 03:00 UTC.
# It never exits, because a container that has exited takes its whole pod out of service.
day=86400
at=$((3 * 3600))
while true; do
    sleep $((day - ($(date +%s) - at) % day))
    until speedbonbon backup "$@"; do
        sleep 900
    done
done
