"""The tables of a project, as forward-only migrations. A released migration is never edited."""

from sqlite_utils import Database, Migrations

APPLICATION_ID = 0x53574B42  # "SWKB"
FORMAT_VERSION = 3

migrations = Migrations("workbench")

_VERSION_1 = """
create table corpora (
    id integer primary key autoincrement,
    name text not null unique,
    evaluation integer not null,
    counts_table integer not null,
    lines integer not null default 0,
    words integer not null default 0,
    characters integer not null default 0,
    bytes integer not null default 0,
    held_out_lines integer not null default 0,
    held_out_words integer not null default 0,
    sha256 text not null default '',
    created text not null
);
create table sources (
    corpus_id integer not null references corpora (id) on delete cascade,
    position integer not null,
    path text not null,
    format text not null,
    encoding text not null,
    lines integer not null,
    primary key (corpus_id, position)
);
create table blocks (
    corpus_id integer not null references corpora (id) on delete cascade,
    first_line integer not null,
    inner_breaks text,
    text blob not null,
    unique (corpus_id, first_line)
);
create table chunks (
    corpus_id integer not null,
    position integer not null,
    text text not null,
    line_initial integer not null,
    count integer not null,
    held_out integer not null,
    primary key (corpus_id, position)
) without rowid;
create table chunk_cache (
    corpus_id integer not null references corpora (id) on delete cascade,
    position integer not null,
    text blob not null,
    lengths blob not null,
    line_initial blob not null,
    counts blob not null,
    held_out blob not null,
    unique (corpus_id, position)
);
create table runs (
    id integer primary key autoincrement,
    name text not null unique,
    parent_id integer references runs (id) on delete set null,
    algorithm text not null,
    size integer not null,
    settings text not null,
    pipeline text not null,
    model text not null,
    origin text not null,
    notes text not null,
    stopped integer not null,
    words integer not null,
    start_size integer not null,
    start_tokens integer not null,
    seconds real not null,
    unicode_version text not null,
    product_version text not null,
    created text not null
);
create table run_corpora (
    run_id integer not null references runs (id) on delete cascade,
    position integer not null,
    name text not null,
    sha256 text not null,
    weight real not null,
    primary key (run_id, position)
);
create table entries (
    run_id integer not null references runs (id) on delete cascade,
    id integer not null,
    token text not null,
    count integer,
    log_prob real,
    primary key (run_id, id)
) without rowid;
create table merges (
    run_id integer not null references runs (id) on delete cascade,
    rank integer not null,
    left_id integer not null,
    right_id integer not null,
    token_id integer not null,
    tied integer not null,
    twin integer not null,
    count integer not null,
    score real not null,
    tokens integer not null,
    primary key (run_id, rank)
) without rowid;
create table rounds (
    run_id integer not null references runs (id) on delete cascade,
    round integer not null,
    size integer not null,
    log_likelihood real not null,
    tokens real not null,
    pruned text not null,
    primary key (run_id, round)
);
create table preferences (key text primary key, value text not null)
"""


@migrations()
def version_1(db: Database) -> None:
    for statement in _VERSION_1.split(";"):
        db.execute(statement)
    db.execute(f"pragma application_id = {APPLICATION_ID}")
    db.execute("pragma user_version = 1")


_VERSION_2 = """
alter table sources add column sha256 text not null default '';
alter table sources add column treebank_words integer not null default 0;
alter table sources add column held_out_treebank_words integer not null default 0;
create table parallel_corpora (
    corpus_id integer primary key references corpora (id) on delete cascade,
    position integer not null
);
create table gold_sets (
    id integer primary key autoincrement,
    name text not null unique,
    corrections integer not null,
    source text not null,
    created text not null
);
create table gold_words (
    gold_id integer not null references gold_sets (id) on delete cascade,
    position integer not null,
    word text not null,
    morphemes text not null,
    primary key (gold_id, position)
) without rowid;
create index gold_words_by_word on gold_words (word);
create table guides (
    run_id integer primary key references runs (id) on delete cascade,
    name text not null
);
create table guide_words (
    run_id integer not null references runs (id) on delete cascade,
    word text not null,
    morphemes text not null,
    primary key (run_id, word)
) without rowid;
create table verdicts (
    text blob not null,
    place text not null,
    verdict text not null,
    note text not null,
    updated text not null,
    primary key (text, place)
)
"""
# What is made from a guided tokenizer has seen the same words, and may outlive its parent.
_INHERIT_GUIDE = """
create trigger inherit_guide after insert on runs begin
    insert into guides select new.id, name from guides where run_id = new.parent_id;
    insert into guide_words
        select new.id, word, morphemes from guide_words where run_id = new.parent_id;
end
"""


@migrations()
def version_2(db: Database) -> None:
    for statement in [*_VERSION_2.split(";"), _INHERIT_GUIDE]:
        db.execute(statement)
    db.execute("pragma user_version = 2")


_VERSION_3 = """
alter table corpora add column language text;
alter table parallel_corpora add column set_name text not null default 'Translations';
alter table runs add column configuration text;
alter table merges add column tier integer not null default -1;
update merges set tier = score, score = 0 where run_id in (
    select id from runs where json_valid(model) and json_extract(model, '$.options.tiered')
);
alter table runs add column balanced text not null default '[]';
alter table merges add column language integer not null default 0;
drop trigger inherit_guide;
alter table gold_words add column alternatives text;
alter table guides add column details text;
alter table guide_words rename to guide_words_2;
create table guide_words (
    run_id integer not null references runs (id) on delete cascade,
    position integer not null,
    word text not null,
    morphemes text not null,
    alternatives text,
    held_out integer not null,
    primary key (run_id, position)
) without rowid;
insert into guide_words
    select run_id, row_number() over (partition by run_id) - 1, word, morphemes, null, 0
    from guide_words_2;
drop table guide_words_2;
create table figures (
    run_id integer not null references runs (id) on delete cascade,
    corpus_id integer not null references corpora (id) on delete cascade,
    held_only integer not null,
    kind text not null,
    basis text not null,
    data blob not null,
    primary key (corpus_id, run_id, held_only, kind)
)
"""


@migrations()
def version_3(db: Database) -> None:
    for statement in _VERSION_3.split(";"):
        db.execute(statement)
    db.execute("pragma user_version = 3")
