import ast
import base64
import json
import random
import string
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.change.read import read_commit
from engine.change.secrets import PLACEHOLDER, mask_secrets, mask_versions

FIRST = "MASKED_SECRET_1"


def noise(length, alphabet=string.ascii_letters + string.digits, seed=0):
    return "".join(random.Random(seed).choices(alphabet, k=length))


def mask(text, path):
    return mask_versions("", text, path)[1]


def encoded(value):
    return base64.urlsafe_b64encode(json.dumps(value).encode()).decode().rstrip("=")


# Assembled here, so that no scanner takes this file for a leak.
TOKENS = {
    "github": "gh" + "p_" + noise(36),
    "github, letters only": "gh" + "s_" + noise(36, string.ascii_lowercase),
    "github fine-grained": "github" + "_pat_" + noise(22) + "_" + noise(59),
    "gitlab": "gl" + "pat-" + noise(20),
    "aws": "AK" + "IA" + noise(16, string.ascii_uppercase),
    "google": "AI" + "za" + noise(35),
    "slack": "xo" + "xb-1234567890-1234567890-" + noise(24),
    "slack webhook": "https://hooks.sl" + "ack.com/services/T0123ABCD/B0123ABCD/" + noise(24),
    "stripe": "sk" + "_live_" + noise(99),
    "sendgrid": "S" + "G." + noise(22) + "." + noise(43),
    "pypi": "pypi-" + "AgEIcHlwaS5vcmc" + noise(90),
    "npm": "np" + "m_" + noise(36),
    "openai": "sk-" + noise(20) + "T3Bl" + "bkFJ" + noise(20),
    "anthropic": "sk-" + "ant-api03-" + noise(80),
    "telegram": "123456789:" + noise(35),
    "jwt": encoded({"alg": "HS256"}) + "." + encoded({"sub": "someone"}) + "." + noise(43),
}
KEY_LINES = [noise(64, seed=1), noise(64, seed=2), "c2hv" + "cnQ="]
BEGIN, END = (f"-----{word} RSA PRIVATE" + " KEY-----" for word in ("BEGIN", "END"))


@pytest.mark.parametrize("token", TOKENS.values(), ids=TOKENS)
def test_a_known_token_is_masked_whole(token):
    assert mask_secrets(f"Stop sending {token} upstream") == f"Stop sending {FIRST} upstream"
    assert mask(f'é = call("{token}")\n', "a.py") == f'é = call("{FIRST}")\n'


@pytest.mark.parametrize(
    ("path", "template"),
    [
        ("a.py", 'password = "§"'),
        ("a.py", "password: str = '§'"),
        ("a.py", 'connect(user="me", passwd=b"§")'),
        ("a.py", 'settings["SECRET_KEY"] = "§"'),
        ("a.py", 'url = "postgres://me:§@db/app"'),
        ("a.py", "# password=§"),
        ("A.java", 'static final String DB_PASSWORD = "§";'),
        ("A.java", 'source.setPassword("§");'),
        ("A.java", 'properties.put("password", "§");'),
        ("A.java", 'open("jdbc:x://db?user=me&password=§&ssl=1");'),
        ("A.java", 'body = "{\\"password\\": \\"§\\"}";'),
        ("a.go", "apiKey := `§`"),
        ("a.go", 'var token string = "§"'),
        ("a.rs", 'const SECRET: &str = "§";'),
        ("a.c", '#define PASSWORD "§"'),
        ("a.c", 'char password[] = "§";'),
        ("a.js", "if (password === '§') {}"),
        ("a.json", '{"client_secret": "§", "id": 1}'),
        ("a.yml", "db:\n  password: § # local\n"),
        ("a.yml", "env:\n  - name: DB_PASSWORD\n    value: §\n"),
        ("a.yml", "password: ${DB_PASSWORD:§}"),
        ("a.properties", "spring.datasource.password = §"),
        (".env.local", "API_TOKEN=§"),
        (".npmrc", "//registry.example/:_authToken=§"),
        ("a.xml", "<password>§</password>"),
        ("a.xml", '<property name="password" value="§"/>'),
        ("a.config", '<add text="Server=db;Password=§;"/>'),
        ("a.toml", 'password = "§"'),
        ("a.sh", "export DB_PASS=§"),
        ("a.sh", "login --password § --quiet"),
        ("Dockerfile", "ENV ADMIN_PASSWORD=§"),
    ],
)
@pytest.mark.parametrize("value", ["tr0mbone77", noise(32)])
def test_an_assigned_secret_is_masked(path, template, value):
    assert mask(template.replace("§", value), path) == template.replace("§", FIRST)


@pytest.mark.parametrize(
    "value", ["marmalade", "four plain little words", "p@$$w0rd!", "$xK(9mQ2!vB7", "$2b$12$" + noise(53)]
)
def test_a_password_need_not_look_random(value):
    assert mask(f'password = "{value}"', "a.py") == f'password = "{FIRST}"'


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", 'password = request.get("password")'),
        ("a.py", "token = lexer.next()"),
        ("a.py", "login(password=password123, token=token_v2_value)"),
        ("a.py", 'token = "identifier"; key = "user_id"; password = ""'),
        ("a.py", 'PASSWORD = "database.password"'),
        ("a.py", 'url = f"postgres://{user}:{password}@db"'),
        ("a.py", 'errors = {"password": "Must be longer."}'),
        ("A.java", 'log("password: " + hide("a"));'),
        ("A.java", 'askForPassword("example.org");'),
        ("a.rs", "struct A { encryption_key: cipher_v4::Key }"),
        ("a.json", '{"js-tokens": "^4.0.0", "auth-token": "4.2.1", "password": null, "secret": 12345678}'),
        ("package-lock.json", f'"integrity": "sha512-{noise(86)}=="'),
        ("Cargo.lock", f'checksum = "{noise(64, "0123456789abcdef")}"'),
        ("ci.yml", f"uses: actions/checkout@{noise(40, '0123456789abcdef')}"),
        ("ci.yml", "token: ${{ secrets.TOKEN }}\nid-token: write\nkey: node18-cache-v2\npassword:\nuser: me"),
        ("a.sh", 'PASSWORD="$1"\nTOKEN=$(cat file)\nSECRET=$OTHER'),
        ("pom.xml", "<password>${env.PASSWORD}</password>"),
        ("a.csproj", f'<Reference Include="A, PublicKeyToken={noise(16, "0123456789abcdef")}"/>'),
        ("a.md", "password: the one to sign in with"),
        ("A.java", f'pem.replace("{BEGIN}", "").replace("{END}", "");'),
    ],
)
def test_ordinary_text_is_untouched(path, text):
    assert mask(text, path) == text


@pytest.mark.parametrize(
    "message",
    ["token: refresh it early", "Fix password reset", "secret: support rotation", "auth: oauth2 flow"],
)
def test_an_ordinary_message_is_untouched(message):
    assert mask_secrets(message) == message


@pytest.mark.parametrize(
    "source",
    [
        'key = """' + "\n".join([BEGIN, *KEY_LINES, END]) + '"""',
        'key = "' + "\\n".join([BEGIN, *KEY_LINES, END]) + '"',
        'key = ("' + '\\n" +\n  "'.join([BEGIN, *KEY_LINES, END]) + '")',
        "# " + "\n# ".join([BEGIN, *KEY_LINES]),
    ],
)
def test_the_whole_body_of_a_private_key_is_masked(source):
    masked = mask(source, "a.py")
    assert not any(line.rstrip("=") in masked for line in KEY_LINES)
    assert masked.count("\n") == source.count("\n")
    ast.parse(masked)


def test_a_changed_secret_differs_and_an_unchanged_one_does_not():
    old, new = mask_versions("a_secret=kept1234\n", "password=fresh123\na_secret=kept1234\n", ".env")
    assert (old, new) == (f"a_secret={FIRST}\n", f"password=MASKED_SECRET_2\na_secret={FIRST}\n")


@pytest.mark.parametrize("value", ["tr0mbone77", "marmalade"])
def test_a_secret_stays_masked_when_its_variable_is_renamed(value):
    assert mask_versions(f'password = "{value}"', f'p = "{value}"', "a.py")[1] == f'p = "{FIRST}"'


def test_a_placeholder_in_the_file_is_not_reused():
    old, new = mask_versions(f"password={FIRST}", "password=tr0mbone77", ".env")
    assert old != new
    assert PLACEHOLDER.fullmatch(new.removeprefix("password="))


def test_nothing_read_from_git_holds_the_secret(tree):
    token = TOKENS["github"]
    commit = tree.repository.commit(tree.commit(f"Use {token}", {"a.py": f'send("{token}")\n'}))
    assert token not in repr((commit, read_commit(tree.repository, commit)))


def test_the_detector_is_not_imported_for_ordinary_text():
    code = "import sys, engine.change.secrets as s; s.mask_secrets('a'); print('requests' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


PIECES = ["password", "key", "=", ": ", '"', "'", "\n", " ", "\\", "İ", "://", "@", "<", ">", "x9y8z7w6"]


@given(
    st.lists(st.sampled_from([*PIECES, BEGIN, END, *KEY_LINES, TOKENS["jwt"]])).map("".join),
    st.sampled_from(["a.py", "a.yml"]),
)
def test_lines_are_kept_and_equal_versions_stay_equal(text, path):
    old, new = mask_versions(text, text, path)
    assert old == new
    assert new.count("\n") == text.count("\n")
