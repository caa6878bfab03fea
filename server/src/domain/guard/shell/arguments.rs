//! A program's arguments, told apart as most programs do it.

/// Whether `word` is in a list that is divided by spaces.
pub fn is_one_of(word: &str, list: &str) -> bool {
    list.split_ascii_whitespace().any(|item| item == word)
}

#[derive(Default)]
pub struct Arguments<'a> {
    options: Vec<(String, Option<&'a str>)>,
    pub operands: Vec<&'a str>,
}

impl<'a> Arguments<'a> {
    /// `valued` lists the options that take a value. A `*` after one means only if it is attached.
    pub fn of(mut args: &'a [String], valued: &str) -> Self {
        let mut read = Self::default();
        while let [operand, rest @ ..] = read.take_options(args, valued) {
            read.operands.push(operand);
            args = rest;
        }
        read
    }

    /// The options before the first operand, and all from there on.
    pub fn leading(args: &'a [String], valued: &str) -> (Self, &'a [String]) {
        let mut read = Self::default();
        let rest = read.take_options(args, valued);
        (read, rest)
    }

    pub fn has(&self, names: &str) -> bool {
        self.options.iter().any(|(name, _)| is_one_of(name, names))
    }

    pub fn values<'b>(&'b self, names: &'b str) -> impl Iterator<Item = &'a str> + 'b {
        self.options.iter().filter(move |(name, _)| is_one_of(name, names)).filter_map(|(_, value)| *value)
    }

    pub fn value(&self, names: &str) -> Option<&'a str> {
        self.values(names).last()
    }

    fn take_options(&mut self, mut args: &'a [String], valued: &str) -> &'a [String] {
        while let [word, rest @ ..] = args
            && word.starts_with('-')
        {
            let (name, attached) =
                word.split_once('=').map_or((&**word, None), |(name, it)| (name, Some(it)));
            if word.starts_with("--") || is_one_of(name, valued) {
                self.options.push((name.into(), attached));
            } else {
                self.take_cluster(word, valued);
            }
            args = rest;
            if let (Some((name, value @ None)), [next, rest @ ..]) = (self.options.last_mut(), args)
                && is_one_of(name, valued)
            {
                (*value, args) = (Some(next.as_str()), rest);
            }
        }
        args
    }

    /// Such as `-sXPOST`.
    fn take_cluster(&mut self, word: &'a str, valued: &str) {
        const LONGEST: usize = 32;
        for (at, letter) in word.char_indices().skip(1).take(LONGEST) {
            let name = format!("-{letter}");
            if is_one_of(&name, valued) || is_one_of(&format!("{name}*"), valued) {
                let attached = Some(&word[at + letter.len_utf8()..]).filter(|rest| !rest.is_empty());
                return self.options.push((name, attached));
            }
            self.options.push((name, None));
        }
    }
}
