import pytest

from tests.harness import Clock, direct_server
from tests.web.pages import sign_in_link
from turnpost.server.club import admin
from turnpost.server.club.privacy import renaming
from turnpost.server.store.backups import back_up
from turnpost.server.store.restoring import restore


def who(client):
    page = client.get("/me")
    return page.words("h1") if page.status == 200 else None


def ask_for_link(server, site, whose="alice"):
    site.submit("/login", userid=whose, link="yes")
    return sign_in_link(server.new_mail().to("alice"))


def sign_up(site, userid="carol", address="carol@example.com", password="secret"):
    return site.post("/signup", userid=userid, address=address, password=password)


def set_blocked(server, blocked):
    server.club.run(lambda tx: admin.set_blocked(tx, admin.member(tx, "alice"), blocked))


def test_a_password_gives_a_guarded_cookie_and_leads_back_to_the_page(site):
    login = site.get("/challenge?game=gobblet").headers["Location"]
    answer = site.submit(login, userid="alice", password="secret")
    assert answer.headers["Location"] == "/challenge?game=gobblet"
    flags = set(answer.headers["Set-Cookie"].split("; "))
    assert {"HttpOnly", "SameSite=lax", "Secure", "Path=/", f"Max-Age={90 * 86400}"} <= flags
    assert who(site) == "alice"


def test_the_cookie_fits_a_plain_site_with_a_path(start_server):
    server = start_server(web={"port": 0, "base_url": "http://example.org/club"})
    server.sign_up("alice")
    answer = server.site().post("/club/login", userid="alice", password="secret")
    assert answer.headers["Location"] == "/club/me"
    assert "Path=/club" in answer.headers["Set-Cookie"]
    assert "Secure" not in answer.headers["Set-Cookie"]


def test_a_login_is_read_as_a_phone_types_it(site):
    for userid in ("Alice ", "\u00a0ALICE.", "\uff41lice\u200b"):
        assert site.post("/login", userid=userid, password="secret ").status == 303


def test_a_login_leads_to_no_other_site(site):
    for target in ("//example.net", "/\\example.net", "https://example.net", "/\t/x", "/logout"):
        answer = site.post("/login", userid="alice", password="secret", next=target)
        assert answer.headers["Location"] == "/me"


def test_wrong_passwords_share_their_budget_with_a_strangers_mail(server, site):
    for _ in range(9):
        answer = site.post("/login", userid="alice", password="guess")
        assert (answer.status, "guess" in answer.text) == (422, False)
    assert "Its letter case counts" in answer.words(".refusal")
    warning = server.send("vacation alice guess 1", by="mallory").to("alice")
    assert "too many wrong passwords" in warning.subject
    assert "too many" in site.post("/login", userid="alice", password="secret").words(".refusal")
    assert "on vacation" in server.send("vacation alice secret 1").only.subject
    site.post(ask_for_link(server, site))
    assert who(site) == "alice"


def test_a_strangers_guesses_keep_no_browser_out_that_has_signed_in_before(server, site):
    def log_in(client, password):
        return client.post("/login", userid="alice", password=password)

    def known_to(userid):
        answer = server.site().post("/login", userid=userid, password="secret")
        return server.site().sending(Cookie=answer.headers.get_all("Set-Cookie")[1].split(";")[0])

    hers, her_other, bobs = known_to("alice"), known_to("alice"), known_to("bob")
    for _ in range(10):
        log_in(site, "guess")

    assert [log_in(client, "secret").status for client in (site, bobs, hers)] == [422, 422, 303]
    for _ in range(10):
        log_in(her_other, "guess")
    assert "too many" in log_in(her_other, "secret").words(".refusal")


@pytest.mark.parametrize("whose", ["alice", " Alice@Example.com"])
def test_a_mailed_link_outlasts_a_scanner_and_works_once(server, site, whose):
    link, scanner, thief = ask_for_link(server, site, whose), server.site(), server.site()
    assert (scanner.get(link).status, who(scanner)) == (200, None)
    assert site.submit(link).headers["Location"] == "/me"
    assert who(site) == "alice"
    for answer in (thief.get(link), thief.post(link)):
        assert (answer.status, "has been used already" in answer.words()) == (410, True)
    assert who(thief) is None


def test_the_second_half_of_a_double_click_on_a_link_signs_in_too(server, site):
    link = ask_for_link(server, site)
    server.site().post(link, once="same")  # The browser drops this answer.
    assert site.post(link, once="other").status == 410
    site.post(link, once="same")
    assert who(site) == "alice"
    server.skip(minutes=1)
    assert server.site().post(link, once="same").status == 410


def test_a_mailed_link_leads_on_to_any_page_but_carries_no_strangers_words(server, site):
    for wanted in ("/boards/7", "/tournaments/call-me", "/challenge?opponent=call-me"):
        site.post("/login", userid="alice", link="yes", next=wanted)
        mail = server.new_mail().only
        assert "call-me" not in mail.text
        assert site.post(sign_in_link(mail)).headers["Location"] == wanted


def test_a_signup_leads_back_to_the_challenge_also_in_another_browser(server, site):
    server.act("blobs challenge alice anyone")
    (login,) = site.get("/boards/1").values("main a.primary", "href")
    (signup,) = site.get(login).values("a[href^='/signup']", "href")
    site.submit(signup, userid="carol", address="carol@example.com", password="secret")
    link = sign_in_link(server.new_mail().to("carol"))
    assert server.site().submit(link).headers["Location"] == "/boards/1"


@pytest.mark.parametrize(
    ("path", "fields"),
    [
        ("/signup", {"userid": "carol", "address": "carol@example.com", "password": "secret"}),
        ("/login", {"userid": "alice", "link": "yes"}),
    ],
)
def test_a_double_click_mails_once_and_asking_again_spoils_no_link(server, site, path, fields):
    for _ in range(2):
        assert site.submit(path, once="same", **fields).words("h1") == "Check your mail"
    first = sign_in_link(server.new_mail().only)
    site.submit(path, **fields)
    assert sign_in_link(server.new_mail().only) != first
    site.post(first)
    assert who(site) == fields["userid"]


def test_a_link_ends_with_a_day_or_a_new_password_and_is_no_cookie(server, site):
    link = ask_for_link(server, site)
    assert who(site.sending(Cookie=f"turnpost={link.rpartition('/')[2]}")) is None
    assert "cut short" in site.post(link[:-1]).words()
    server.skip(days=1)
    assert "too old" in site.post(link).words()
    link = ask_for_link(server, site)
    server.send("change password alice secret another")
    assert "password was changed" in site.post(link).words()
    assert who(site) is None


def test_asking_for_links_is_bounded_and_gives_away_no_address(server, site):
    def pages(address):
        answers = (site.post("/login", userid=address, link="yes") for _ in range(4))
        return [(answer.status, answer.words().replace(address, "")) for answer in answers]

    known = pages("alice@example.com")
    assert known == pages("nobody@example.com")
    assert [status for status, _ in known] == [200, 200, 200, 422]
    assert [mail.to for mail in server.new_mail()] == ["alice@example.com"] * 3


@pytest.mark.parametrize(
    ("ending", "reason"),
    [
        (lambda server, alice: alice.submit("/me"), "signing out"),
        (lambda server, _: server.send("change password alice secret other"), "password was"),
        (lambda server, _: set_blocked(server, True), "block"),
        (lambda server, _: [set_blocked(server, on) for on in (True, False)], "block"),
        (lambda server, _: server.skip(days=90), "90 days"),
        (lambda server, _: server.send("signoff alice secret"), "signs off"),
    ],
)
def test_an_old_cookie_does_nothing_and_says_why(server, blobs, alice, ending, reason):
    old, page = alice.sending(), alice.get("/boards/1")
    form = {"key": page.values("[name=key]", "value")[0], "revision": page.revision, "move": "a1"}
    ending(server, alice)
    answer = old.post("/boards/1", **form)
    assert (answer.status, reason in answer.words(".refusal")) == (403, True)
    assert server.board()["moves"] == []
    assert reason in old.get(old.get("/me").headers["Location"]).words(".refusal")
    assert not old.get("/boards/1").tree.css("main form")


def test_signing_out_leaves_other_browsers_in_and_so_does_a_new_userid(server, site, alice):
    site.signed_in("alice").submit("/me")
    server.club.run(lambda tx: renaming.rename(tx, admin.member(tx, "alice"), "alicia"))
    assert who(alice) == "alicia"


@pytest.mark.slow
def test_a_session_outlasts_a_restart_but_not_a_restore(open_server, tmp_path, monkeypatch):
    clock = Clock()
    with open_server(clock=clock) as server:
        server.sign_up("alice")
        site = server.site()
        cookie, link = site.signed_in("alice").headers, ask_for_link(server, site)
    with open_server(clock=clock) as server:
        assert who(server.site().sending(**cookie)) == "alice"
        back_up(server.club.database, server.club.signer.secret, tmp_path / "backup")
    monkeypatch.delenv("TURNPOST_DATABASE", raising=False)
    elsewhere = {"data_dir": tmp_path / "restored", "database": None}
    restore(server.club.settings.model_copy(update=elsewhere), tmp_path / "backup")
    with direct_server(tmp_path / "restored", clock=clock) as server:
        site = server.site().sending(**cookie)
        assert (who(site), site.post(link).status) == (None, 410)


def test_no_form_works_with_another_sessions_key_or_with_none(server, site, blobs, alice, bob):
    server.act("blobs tournament create cup bob secret", by="bob")
    before = server.boards()
    keys = [
        other.get("/me").values("[name=key]", "value")[0]
        for other in (bob, site.signed_in("alice"))
    ]
    fields = {"move": "a1", "revision": alice.get("/boards/1").revision, "opponent": "bob"}
    paths = "/boards/1 /challenge /settings /tournaments/cup /logout".split()
    for path in (*paths, *(f"/boards/1/{deed}" for deed in ("join", "rematch", "analyse", "read"))):
        for key in (*keys, "", "\u00e9"):
            answer = alice.post(path, key=key, act="join", mail="off", **fields)
            assert (answer.status, "not drawn for this sign-in" in answer.words()) == (403, True)
    assert (server.boards(), server.new_mail(), who(alice)) == (before, [], "alice")


def test_a_player_cannot_act_or_read_chat_at_anothers_board(server, site, link):
    server.sign_up("carol")
    site.post(link, chat="between ourselves")
    carol = site.signed_in("carol")
    key = carol.get("/me").values("[name=key]", "value")[0]
    answer = carol.post("/boards/1", key=key, move="a1", revision=site.get(link).revision)
    assert (answer.status, "do not play on board 1" in answer.words()) == (403, True)
    assert "ourselves" not in carol.get("/boards/1").text
    assert server.board()["moves"] == []


@pytest.mark.parametrize(
    "headers",
    [
        {"Sec_Fetch_Site": "cross-site"},
        {"Sec_Fetch_Site": "same-site", "Origin": "https://other.example.org"},
        {"Origin": "https://example.org.example.net"},
    ],
)
def test_a_form_from_another_site_does_nothing(server, site, link, alice, headers):
    stranger, misled = site.sending(**headers), alice.sending(**headers)
    for answer in (
        misled.play("/boards/1", "a1"),
        stranger.play(link, "a1"),
        stranger.post("/login", userid="bob", password="secret"),
        sign_up(stranger),
    ):
        assert (answer.status, "came from another site" in answer.words()) == (403, True)
    assert (server.board()["moves"], server.new_mail(), who(stranger)) == ([], [], None)


def test_an_origin_is_judged_where_the_browser_says_no_more(site, link):
    for origin, status in (("https://example.org", 303), (site.url(""), 303), ("null", 403)):
        answer = site.sending(Origin=origin).post("/login", userid="bob", password="secret")
        assert answer.status == status
    assert site.sending(Origin="null").play(link, "a1").status == 303


def test_no_personal_page_is_cached(server, site, blobs, alice):
    personal = [alice.get(path) for path in ("/me", "/settings", "/boards/1", "/", "/nowhere")]
    for answer in (*personal, site.get("/login"), site.get(ask_for_link(server, site))):
        assert answer.headers["Cache-Control"] == "no-store"
    assert site.get("/boards/1").headers["Vary"] == "Cookie"


def test_a_signup_counts_only_once_its_link_is_used(server, site):
    assert "on its way to carol@example.com" in sign_up(site, "Carol ").words()
    link = sign_in_link(server.new_mail().to("carol"))
    site.get(link)
    assert "sign up again" in site.post("/login", userid="carol", password="secret").words()
    site.submit(link)
    assert who(site) == "carol"
    assert "welcome, carol" in server.new_mail().only.subject
    assert "on vacation" in server.send("vacation carol secret 1", by="carol").only.subject


def test_a_signup_can_be_confirmed_by_a_reply_too(server, site):
    sign_up(site)
    assert "welcome, carol" in server.reply(server.new_mail().only, "Yes").only.subject
    assert who(site.signed_in("carol")) == "carol"


def test_a_mistyped_address_is_mended_by_signing_up_again_with_the_password(server, site):
    sign_up(site, address="carlo@example.com")
    astray = sign_in_link(server.new_mail().only)
    assert "is taken" in sign_up(site, address="mallory@example.com", password="other").words()
    sign_up(site)
    assert "an address changed" in site.post(astray).words()
    site.post(sign_in_link(server.new_mail().only))
    assert "carol@example.com" in site.get("/settings").words()


def test_the_spare_link_of_a_second_signup_leads_on_to_signing_in(server, site):
    links = []
    for _ in range(2):
        sign_up(site)
        links.append(sign_in_link(server.new_mail().only))
    server.site().post(links[0])
    page = site.post(links[1])
    assert "carol is confirmed already" in page.words(".lead") and who(site) is None
    assert page.values("main .primary", "href") == ["/login"]


def test_a_bad_signup_names_its_cause_and_keeps_all_but_the_password(server, site):
    for fields, cause in (
        ({"userid": "alice"}, "is taken"),
        ({"userid": "1st"}, "starts with a letter"),
        ({"userid": "computer-hard"}, "reserved"),
        ({"address": "carol"}, "not a mail address"),
        ({"address": "a@example.com\r\nBcc: b@example.com"}, "not a mail address"),
        ({"address": "games@example.org"}, "server's own"),
        ({"password": "two secrets"}, "one word"),
    ):
        answer = sign_up(site, **fields)
        assert (answer.status, cause in answer.words(".refusal")) == (422, True), cause
        assert answer.values("#userid", "value") == [fields.get("userid", "carol")]
        assert "secret" not in answer.text
    assert server.new_mail() == []


def test_signups_on_the_web_cannot_use_up_those_by_mail(start_server):
    server = start_server(budgets={"all_stranger_replies_per_hour": 2, "all_signups_per_hour": 2})
    site = server.site()
    assert [sign_up(site, f"bot{n}", f"{n}@example.com").status for n in "123"] == [200, 200, 422]
    server.new_mail()
    server.sign_up("alice")


def test_no_stranger_can_use_up_a_players_first_link(start_server):
    server = start_server(budgets={"all_stranger_replies_per_hour": 2})
    server.sign_up("alice", "bob")
    site = server.site()
    for whose in (*["bob", "nobody@example.com", "bob@example.com"] * 3, "alice"):
        site.post("/login", userid=whose, link="yes")
    mailed = [mail.to.partition("@")[0] for mail in server.new_mail()]
    assert sorted(mailed) == ["alice"] + ["bob"] * 4


def test_a_closed_club_takes_no_signup(start_server):
    server = start_server(signup="closed")
    site = server.site()
    assert "/signup" not in site.get("/").values("a", "href")
    answer = sign_up(site)
    assert (answer.status, "takes no signups" in answer.words()) == (422, True)
    assert server.new_mail() == []


def test_where_mail_has_no_links_none_is_offered(start_server):
    server = start_server(web={"port": 0})
    site = server.site()
    assert not site.get("/login").tree.css("[name=link]")
    sign_up(site)
    assert "/login" not in (request := server.new_mail().only).text
    assert "welcome" in server.reply(request, "Yes").only.subject
