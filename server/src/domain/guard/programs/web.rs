//! HTTP clients. Only the address says where a request goes: a name in its body is text.

use crate::domain::guard::{
    act::{Act, Effect, Rule},
    shell::{Arguments, Command, is_one_of},
};

pub const PROGRAMS: &str = "curl wget http https xh xhs";

const CURL_SENDS: &str = "-d --data --data-raw --data-binary --data-ascii --data-urlencode --json -F --form \
    --form-string -T --upload-file";
const CURL_VALUED: &str = "-X --request --url -H --header -o --output -u --user -A --user-agent -e --referer -b \
    --cookie -c --cookie-jar -w --write-out -x --proxy -m --max-time -K --config -D --dump-header -E --cert --key \
    --cacert -r --range --resolve --connect-to --connect-timeout --retry --url-query --oauth2-bearer";
const WGET_SENDS: &str = "--post-data --post-file --body-data --body-file";
const WGET_VALUED: &str = "--method -O --output-document -o -P --header -U --user-agent --referer";

pub fn act(command: &Command) -> Act {
    let (addresses, method, sends) = match command.program.as_str() {
        "curl" => {
            let args = Arguments::of(&command.args, &format!("{CURL_SENDS} {CURL_VALUED}"));
            let hosts = args.values("-H --header").filter_map(|header| header.split_once(':'));
            let hosts =
                hosts.filter(|(name, _)| name.eq_ignore_ascii_case("host")).map(|(_, host)| host.trim());
            let addresses = args.values("--url").chain(hosts).chain(args.operands.iter().copied()).collect();
            (addresses, args.value("-X --request"), args.has(CURL_SENDS) && !args.has("-G --get"))
        }
        "wget" => {
            let args = Arguments::of(&command.args, &format!("{WGET_SENDS} {WGET_VALUED}"));
            (args.operands.clone(), args.value("--method"), args.has(WGET_SENDS))
        }
        _ => httpie(command),
    };
    let effect = match method.map(str::to_uppercase) {
        Some(method) if is_one_of(&method, "GET HEAD OPTIONS") => Effect::Reads,
        Some(method) if Effect::short_of_change(&method) == Effect::Unclear => Effect::Unclear,
        method => Effect::changes_if(method.is_some() || sends),
    };
    Act::new(Rule::HTTP, effect).connecting_to(addresses)
}

/// `http [METHOD] URL [ITEM…]`, where an item such as `name=value` makes it a POST.
fn httpie(command: &Command) -> (Vec<&str>, Option<&str>, bool) {
    let args = Arguments::of(
        &command.args,
        "-a --auth -A --auth-type -o --output -p --print --session --raw --timeout",
    );
    let is_method = |word: &&&str| is_one_of(&word.to_uppercase(), "GET HEAD OPTIONS POST PUT PATCH DELETE");
    let method = args.operands.first().filter(is_method).copied();
    let mut rest = args.operands.iter().copied().skip(method.iter().len());
    let address = rest.next();
    let is_data = |item: &str| {
        let separator = item.find([':', '=', '@']).map_or("", |at| &item[at..]);
        separator.starts_with(":=") || separator.starts_with(['=', '@']) && !separator.starts_with("==")
    };
    (address.into_iter().collect(), method, rest.any(is_data) || args.has("--raw") || command.input.is_some())
}
