//! Database clients: where each connects, and which statements it is given.

use itertools::Itertools;

use super::statements;
use crate::domain::guard::{
    act::{Act, Effect, Rule},
    shell::{Arguments, Command, is_one_of},
};

pub struct Client {
    programs: &'static str,
    /// The options and variables that name the host.
    hosts: &'static str,
    /// The options that take statements, and those that take a file of them.
    statements: &'static str,
    files: &'static str,
    /// Its other options that take a value.
    valued: &'static str,
    language: fn(&str) -> Effect,
    /// How many operands come before those that are statements, if it takes any so.
    inline_after: Option<usize>,
}

const POSTGRES: Client = Client {
    programs: "psql pgcli usql",
    hosts: "-h --host PGHOST PGHOSTADDR PGSERVICE",
    statements: "-c --command --execute",
    files: "-f --file",
    valued: "-d --dbname --url -U --username -p --port -v --set -o --output -F -P",
    language: statements::sql,
    inline_after: None,
};

const MYSQL: Client = Client {
    programs: "mysql mariadb mycli mysqlsh cqlsh cockroach",
    hosts: "-h --host MYSQL_HOST",
    statements: "-e --execute --init-command",
    files: "--file",
    valued: "-u --user -p* -P --port -D --database -S -k --url --uri",
    ..POSTGRES
};

const MONGO: Client = Client {
    programs: "mongo mongosh",
    hosts: "-h --host",
    statements: "--eval",
    valued: "--uri -u --username -p --password --port -d --db --authenticationDatabase",
    language: statements::mongo,
    ..POSTGRES
};

/// Running them at all is a change.
const LOADERS: &str = "pg_restore mysqlimport mongorestore mongoimport createdb dropdb createuser dropuser vacuumdb reindexdb pgbench";
/// Their options mean other things, and they change nothing.
const DUMPERS: &str = "pg_dump pg_dumpall pg_isready mysqldump mariadb-dump mongodump mongoexport";

#[rustfmt::skip]
static CLIENTS: [Client; 11] = [
    POSTGRES,
    MYSQL,
    MONGO,
    Client { programs: LOADERS, statements: "", files: "", valued: "-d --dbname --uri -U -u -p*", ..POSTGRES },
    Client { programs: DUMPERS, statements: "", files: "", valued: "-d --dbname --uri -U -u -p* -f -t", ..POSTGRES },
    Client { programs: "mysqladmin", statements: "", inline_after: Some(0), ..MYSQL },
    Client { programs: "sqlite3 duckdb", hosts: "", statements: "-cmd", files: "-init", valued: "", inline_after: Some(1), ..POSTGRES },
    Client { programs: "sqlcmd", hosts: "-S --server SQLCMDSERVER", statements: "-Q -q --query", files: "-i", valued: "-U -P -d -o", ..POSTGRES },
    Client { programs: "clickhouse-client clickhouse", statements: "-q --query", files: "--queries-file", ..MYSQL },
    Client { programs: "snowsql trino", hosts: "-h --host --server", statements: "-q --query --execute", ..POSTGRES },
    Client {
        programs: "redis-cli valkey-cli keydb-cli",
        hosts: "-h --host",
        statements: "",
        files: "--eval",
        valued: "-u -p -a -n -r -i --user --pass --pattern --cacert --cert --key --rdb --count --sni -t -d",
        language: statements::redis,
        inline_after: Some(0),
    },
];

pub fn find(program: &str) -> Option<&'static Client> {
    CLIENTS.iter().find(|client| is_one_of(program, client.programs))
}

impl Client {
    pub fn act(&self, command: &Command) -> Act {
        let args =
            Arguments::of(&command.args, &[self.hosts, self.statements, self.files, self.valued].join(" "));
        let (places, inline) =
            args.operands.split_at(self.inline_after.unwrap_or(usize::MAX).min(args.operands.len()));

        let inline =
            (!inline.is_empty()).then(|| inline.join(if self.inline_after == Some(0) { " " } else { ";" }));
        let given = args.values(self.statements).chain(inline.as_deref()).collect_vec();
        let fed = command.input.as_deref().filter(|_| given.is_empty());
        let has_file =
            args.values(self.files).any(|file| file != "-") || places.iter().any(|it| it.ends_with(".js"));
        let effect = match self.programs {
            LOADERS => Effect::changes_if(!args.has("-l --list --help")),
            DUMPERS => Effect::Reads,
            _ => given
                .into_iter()
                .chain(fed)
                .map(self.language)
                .chain(has_file.then_some(Effect::Unclear))
                .max()
                .unwrap_or(Effect::Reads),
        };

        let places = places.iter().copied().chain(args.values("-d --dbname --url --uri -u")).collect_vec();
        let settings =
            places.iter().flat_map(|place| place.split([' ', '?', '&'])).filter_map(|it| it.split_once('='));
        let act = Act::new(Rule::SQL, effect)
            .aimed_at(args.values(self.hosts))
            .aimed_at(
                settings.filter(|(key, _)| is_one_of(key, "host hostaddr service")).map(|(_, host)| host),
            )
            .connecting_to(places.iter().copied().filter(|place| place.contains("://")));
        let variables =
            self.hosts.split(' ').filter_map(|name| command.variable(name)).filter(|_| act.aims.is_empty());
        let variables = variables.collect_vec();
        let act = act.aimed_at(variables);
        // Other exported variables mean nothing to a client.
        act.or_anywhere_in(
            &Command { around: command.around.clone(), ..Command::default() },
            &places.into_iter().map(String::from).collect_vec(),
        )
    }
}
