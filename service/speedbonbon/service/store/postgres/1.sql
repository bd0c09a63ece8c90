-- A released step never changes: a change is a new file.

CREATE TABLE speedbonbon.facts (
    seq bigint PRIMARY KEY,
    kind smallint NOT NULL,
    run_id uuid,
    player_key bigint,
    request_key bigint,
    body text NOT NULL,
    log bytea,
    -- Hashes of what the fact touches: its run, its player, its boards.
    claims bigint[] NOT NULL DEFAULT '{}'
);

-- One row. Its lock puts all commits in one order, so no number is seen before a lower one.
CREATE TABLE speedbonbon.head (
    single boolean PRIMARY KEY DEFAULT true CHECK (single),
    seq bigint NOT NULL,
    epoch text NOT NULL,
    -- Times of different eras do not compare: the clock has stepped between them, or may have.
    era bigint NOT NULL DEFAULT 1,
    alive_ms bigint
);

CREATE FUNCTION speedbonbon.now_ms() RETURNS bigint LANGUAGE sql VOLATILE
    AS 'SELECT (extract(epoch FROM clock_timestamp()) * 1000)::bigint';

-- Stores each command's facts, unless a fact that its replica had not seen touches what it rests
-- on. Returns the commands that were refused. One call is one transaction, so a replica that
-- stalls never holds the lock.
CREATE FUNCTION speedbonbon.commit_group(
    expected_epoch text, seen bigint[], rests_on text[],
    commands int[], kinds smallint[], run_ids uuid[], player_keys bigint[], request_keys bigint[],
    bodies text[], logs bytea[], touched text[], doomed bigint[]
) RETURNS int[] LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
    latest bigint;
    refused int[];
    stored bigint;
BEGIN
    SELECT seq INTO latest FROM speedbonbon.head WHERE epoch = expected_epoch FOR UPDATE;
    IF latest IS NULL OR latest < ANY (seen) THEN
        RAISE EXCEPTION 'the ledger has been restored';
    END IF;
    SELECT coalesce(array_agg(number::int), '{}') INTO refused
    FROM unnest(seen, rests_on) WITH ORDINALITY AS command(seen_seq, keys, number)
    WHERE seen_seq < latest AND (
        SELECT true FROM speedbonbon.facts
        WHERE seq > seen_seq AND claims && keys::bigint[] LIMIT 1
    );
    INSERT INTO speedbonbon.facts
    SELECT latest + row_number() OVER (ORDER BY place),
        kind, run_id, player_key, request_key, body, log, claims::bigint[]
    FROM unnest(commands, kinds, run_ids, player_keys, request_keys, bodies, logs, touched)
        WITH ORDINALITY AS new(command, kind, run_id, player_key, request_key, body, log, claims, place)
    WHERE command <> ALL (refused);
    GET DIAGNOSTICS stored = ROW_COUNT;
    IF stored > 0 THEN
        DELETE FROM speedbonbon.facts WHERE seq = ANY (doomed);
        UPDATE speedbonbon.head SET seq = latest + stored;
    END IF;
    RETURN refused;
END $$;

-- Notes that a replica is alive. One that is back after a break also records an outage, if no
-- other replica has been alive meanwhile.
CREATE FUNCTION speedbonbon.beat(is_back boolean, outage_kind smallint, quiet_ms bigint)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    was speedbonbon.head;
    now_ms bigint;
BEGIN
    SELECT * INTO was FROM speedbonbon.head FOR UPDATE;
    now_ms := speedbonbon.now_ms();
    IF is_back AND now_ms - was.alive_ms > quiet_ms THEN
        INSERT INTO speedbonbon.facts (seq, kind, body)
        VALUES (was.seq + 1, outage_kind, format('{"from_ms":%s,"to_ms":%s}', was.alive_ms, now_ms));
        UPDATE speedbonbon.head SET seq = seq + 1;
    END IF;
    UPDATE speedbonbon.head
    SET alive_ms = now_ms,
        era = era + coalesce(is_back AND now_ms - was.alive_ms NOT BETWEEN 0 AND quiet_ms, false)::int;
END $$;
