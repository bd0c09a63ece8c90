import datetime
import json

import grpc
import jwt
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from speedbonbon.engine import Mode
from speedbonbon.service.access.callers import Role
from speedbonbon.service.base.errors import StartupError
from speedbonbon.service.client import Client
from speedbonbon.v1 import leaderboard_pb2, leaderboard_pb2_grpc
from tests.service.harness import HOUR, refused

CLAIMS = {"sub": "p", "roles": ["player", "vip"], "aud": "speedbonbon", "exp": 2**32}


def call_with(server, token, **options):
    with Client(server.address, token, retry_seconds=0, **options) as client:
        return client.get_player_stats().player_id


def write_jwks(path, **keys):
    to_jwk = jwt.algorithms.ECAlgorithm.to_jwk
    found = [to_jwk(key, as_dict=True) | {"kid": kid} for kid, key in keys.items()]
    path.write_text(json.dumps({"keys": found}))
    return str(path)


def test_a_call_needs_a_token(server):
    with grpc.insecure_channel(server.address) as channel:
        stub = leaderboard_pb2_grpc.LeaderboardServiceStub(channel)
        with pytest.raises(grpc.RpcError) as caught:
            stub.ListBoards(leaderboard_pb2.ListBoardsRequest())
    assert caught.value.code() == grpc.StatusCode.UNAUTHENTICATED


def test_only_a_sound_token_is_accepted(server):
    key = (server.data / "token.key").read_bytes().strip()
    assert call_with(server, jwt.encode(CLAIMS, key)) == "p"
    changes = [
        {"aud": "other"},
        {"sub": ""},
        {"sub": 7},
        {"sub": "é" * 65},
        {"sub": "\ud800"},
        {"exp": None},
        {"exp": "never"},
        {"exp": float("nan")},
        {"nbf": 2**32 - 1},
        {"roles": "player"},
    ]
    tokens = [jwt.encode(CLAIMS | change, key) for change in changes]
    tokens += ["junk", jwt.encode(CLAIMS, b"x" * 32), jwt.encode(CLAIMS, None, "none")]
    for token in tokens:
        with refused("UNAUTHENTICATED", "TOKEN_INVALID"):
            call_with(server, token)


def test_a_token_expires_even_when_cached_and_the_run_outlives_it(server):
    tokens = [server.token("p", expires_s=server.clock.now().wall_ms // 1000 + 60)]
    with Client(server.address, tokens[0]) as client:
        run = client.start_run(Mode.ENDLESS)
        server.clock.advance(HOUR)
        with refused("UNAUTHENTICATED", "TOKEN_EXPIRED"):
            client.get_run(run.run_id)
    with Client(server.address, iter([*tokens, server.token("p")]).__next__) as renewing:
        assert renewing.submit_run(run.run_id, b"").run_id == run.run_id


@pytest.mark.parametrize("role", [Role.READER, Role.MODERATOR, Role.TABLE])
def test_only_players_play(server, role):
    with refused("PERMISSION_DENIED", "ROLE_MISSING"):
        server.client("p", role).start_run(Mode.ENDLESS)
    assert server.client("p", role).list_boards().boards


def test_the_games_keys_are_checked_by_kid_and_can_rotate(make_server, tmp_path):
    old, new = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
    jwks = write_jwks(tmp_path / "keys.json", old=old.public_key())
    server = make_server(jwks_file=jwks, local_tokens=False, issuer="game")

    def signed(key, kid, issuer="game", algorithm="ES256"):
        return jwt.encode(CLAIMS | {"iss": issuer}, key, algorithm, {"kid": kid})

    first = signed(old, "old")
    assert call_with(server, first) == "p"
    wrong = [signed(new, "old"), signed(new, "new"), signed(old, "old", "other"), server.token("p")]
    wrong.append(signed(old, "old", "gam"))
    for token in [*wrong, signed(b"x" * 32, "old", algorithm="HS256")]:
        with refused("UNAUTHENTICATED", "TOKEN_INVALID"):
            call_with(server, token)

    write_jwks(tmp_path / "keys.json", new=new.public_key())
    server.do_chores()
    with refused("UNAUTHENTICATED", "TOKEN_INVALID"):
        call_with(server, first)
    (tmp_path / "keys.json").write_text("{")
    server.do_chores()
    assert call_with(server, signed(new, "new")) == "p"


def test_a_private_key_in_the_key_file_is_refused(make_server, tmp_path):
    jwks = write_jwks(tmp_path / "keys.json", k=ec.generate_private_key(ec.SECP256R1()))
    with pytest.raises(StartupError, match="must be a public key"):
        make_server(jwks_file=jwks)


def test_secrets_are_private(server):
    for name in ("token.key", "daily.secret"):
        assert (server.data / name).stat().st_mode & 0o777 == 0o600


def test_tls(make_server, tmp_path):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name, day = x509.Name.from_rfc4514_string("CN=localhost"), datetime.timedelta(1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    builder = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), False)
    pem = serialization.Encoding.PEM
    certificate = builder.sign(key, hashes.SHA256()).public_bytes(pem)
    (tmp_path / "cert.pem").write_bytes(certificate)
    (tmp_path / "key.pem").write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    server = make_server(tls_certificate=f"{tmp_path}/cert.pem", tls_key=f"{tmp_path}/key.pem")
    server.address = server.address.replace("127.0.0.1", "localhost")
    assert call_with(server, server.token("p"), root_certificates=certificate) == "p"
    with refused("UNAVAILABLE", ""):
        call_with(server, server.token("p"))


def test_files_that_are_no_certificate_are_named(make_server, tmp_path):
    (tmp_path / "cert.pem").write_text("text")
    with pytest.raises(StartupError, match=r"cert\.pem must be a certificate"):
        make_server(tls_certificate=f"{tmp_path}/cert.pem", tls_key=f"{tmp_path}/cert.pem")
