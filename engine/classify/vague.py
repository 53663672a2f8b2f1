"""English words that do not tell one commit from another. Regular inflections need no entry."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_GRAMMAR = """
    about after again against ago ahead ain all almost already also always am an and another any anymore
    anyone anything anyway are aren around as at away back be because been before being both but by can
    cannot cant could did didn didnt do does doesn doesnt don done dont down dunno during each else enough
    etc even ever every everyone everything few for from further get gonna got gotta had has have he her
    here him his how if im in instead into is isn isnt it its ive just kinda least less let like ll lot many
    may me might more most much must my myself need never no nobody not nothing now of off oh on once only
    onto or other our out over per post pre quite rather re really same seems she should since so some
    somehow someone something somewhere sorta still such than that the their them then there these they this
    those though through till to too un until up upon us ve very via was wasn we were what whatever when
    where whether which while who whole why will with without won wont would yet you your
"""
_ACTS = """
    add addition address adjust adjustment alter amend amendment appease apply approach ask attempt begin
    bother break bring broke bump came care change check chg come commit complete continue correct
    correction create cry deal del delete deploy die discuss edit enhance enhancement enter explain fail
    fiddle figure finalise finalize find finish fix fixup follow force forget forgot forgotten fx gave give
    go gone guess hack handle happen help hope impl implement implementation improve improvement incorporate
    init iterate keep kick know leave left list look love made make mention merge mess miss mod modification
    modify move pass patch play poke pray pull push put quit rebase redid redo remember remove repair rerun
    resolve respond restore retrigger retry revert revise revision rework rm roll run said satisfy save say
    screw see seem seen send ship shut solve sort squash start stash stop struggle suck suggest switch sync
    take tell think thought tinker told took touch trigger try tweak understand undid undo upd update updt
    upload use wait want went work wrap write wrote
"""
_THINGS = """
    abc app assignment backup bar batch baz bit bla blah boss brain branch bug bugfix bunch case chance
    changeset checkin checkpoint chore chunk clue code computer conflict content couple cr crap data
    description detail dev develop discussion draft dummy dump effort error experiment failure feat feature
    feedback file finding fixme folder followup foo garbage hello homework hotfix idea ipsum issue item
    iteration job junk leftover life line load logic lorem luck machine magic main master meeting message
    milestone misc miscellaneous mistake mr msg nit nitpick note odd office part pc people phase piece
    placeholder plan pr problem progress project pt quickfix qux reason regret remark repo request rest
    review reviewer round sake savepoint scratch shame shot snapshot source src standup state step stuff
    suggestion task tbd teacher temp thing ticket time tmp todo ton touchup unit untitled version way wip
    world xxx xyz
"""
_QUALITIES = """
    actual actually additional annoying apparently assorted awesome awful bad basic best better big broken
    closer completely cool crazy current definitely dirty dumb early empty extra far fast fifth final
    finally fine first five four fourth general good great green half halfway happy hopeful hopefully huge
    important incomplete initial interim intermediate last late latest lazy little local major maybe messy
    mini minor mostly nearly necessary new next nice obviously ok okay old one ongoing partial pending
    perhaps possible possibly potential previous probably proper properly quick random ready real remaining
    right second seriously several silly simple slight small smaller somewhat stupid sure temporary terrible
    third three tiny totally trivial two ugly uncommitted unfinished untested urgent various weird well
    worse worst wrong
"""
_ASIDES = """
    afternoon ah aha argh bed beer believe bloody boom bye charm coffee cross daily daisy dammit damn dang
    darn day derp dinner doh duh eh end eod evening ffs finger freaking friday friggin fuck god goodnight
    grr ha haha hate hell hey hi hm holiday home hooray huh idiot idk ignore laptop later lgtm lmao lol
    lunch meh midnight mind monday morning moron nah nevermind night nope omg oof ooops oops oopsie ouch
    phew pizza please pls plz promise saturday shit shrug sigh sleep soon sorry sunday swear tada thank
    thanks thursday tired today tomorrow tonight tuesday ugh uh um vacation voila wednesday week weekend
    welp whew whoops whoopsie woohoo woops wow wtf yay yeah yep yes yesterday yikes yolo yup
"""
EMPTY = _words(_GRAMMAR + _ACTS + _THINGS + _QUALITIES + _ASIDES)

# These tell a kind of work, and inform once the subject says where: "parser: clean up".
CHORES = _words("clean cleanup debug polish refactor rename simplify tidy")

# These tell a broad area. One says little ("fix tests"); two narrow it down ("fix the docs build").
AREAS = _words("""
    build checkstyle ci comment compilation compile config doc documentation eslint fmt format gofmt lint
    linter log pipeline prettier readme reformat rustfmt spotless style test warning whitespace
""")
