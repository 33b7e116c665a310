//! Splits JavaScript, TypeScript or JSON into tokens, nested by their brackets.
//!
//! It is no parser. It knows only enough not to mistake a comment, string or pattern for code.

/// As JavaScript has them.
pub const LINE_ENDS: [char; 4] = ['\n', '\r', '\u{2028}', '\u{2029}'];
const MAX_DEPTH: usize = 64;

#[derive(Debug)]
pub struct Token<'a> {
    /// As written, with its quotes or brackets.
    pub text: &'a str,
    pub start: usize,
    /// What its brackets hold.
    pub inner: Vec<Token<'a>>,
}

impl<'a> Token<'a> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn is(&self, text: &str) -> bool {
        self.text == text
    }

    pub fn opens(&self, bracket: char) -> bool {
        self.text.starts_with(bracket)
    }

    pub fn is_word(&self) -> bool {
        self.text.starts_with(is_in_word)
    }

    /// The value of a string that has no escape or substitution.
    pub fn string(&self) -> Option<&'a str> {
        let quotes = ['"', '\'', '`'];
        let value = self.text.strip_prefix(quotes)?.strip_suffix(quotes)?;
        (!value.contains('\\') && !value.contains("${")).then_some(value)
    }
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '$')
}

/// Gives nothing if a bracket, string or comment is left open.
pub fn read(source: &str) -> Option<Vec<Token<'_>>> {
    Reader { source, at: 0 }.until(None, 0)
}

/// How many times `word` stands in the code, at any depth.
pub fn count(tokens: &[Token], word: &str) -> usize {
    let each = |token: &Token| usize::from(token.is(word)) + count(&token.inner, word);
    tokens.iter().map(each).sum()
}

struct Reader<'a> {
    source: &'a str,
    at: usize,
}

impl<'a> Reader<'a> {
    fn rest(&self) -> &'a str {
        self.source.get(self.at..).unwrap_or_default()
    }

    fn take(&mut self) -> Option<char> {
        let next = self.rest().chars().next()?;
        self.at += next.len_utf8();
        Some(next)
    }

    fn skip_while(&mut self, wanted: fn(char) -> bool) {
        self.at = self.source.len() - self.rest().trim_start_matches(wanted).len();
    }

    fn skip_blanks(&mut self) -> Option<()> {
        loop {
            self.skip_while(|c| c.is_whitespace() || c == '\u{feff}');
            if let Some(comment) = self.rest().strip_prefix("/*") {
                self.at += comment.find("*/")? + "/**/".len();
            } else if self.rest().starts_with("//") || self.rest().starts_with("#!") {
                self.skip_while(|c| !LINE_ENDS.contains(&c));
            } else {
                return Some(());
            }
        }
    }

    fn until(&mut self, closer: Option<char>, depth: usize) -> Option<Vec<Token<'a>>> {
        let mut tokens: Vec<Token> = Vec::new();
        (depth < MAX_DEPTH).then_some(())?;
        loop {
            self.skip_blanks()?;
            let (start, next) = (self.at, self.take());
            if next == closer {
                return Some(tokens);
            }
            let mut inner = Vec::new();
            match next? {
                '(' => inner = self.until(Some(')'), depth + 1)?,
                '[' => inner = self.until(Some(']'), depth + 1)?,
                '{' => inner = self.until(Some('}'), depth + 1)?,
                ')' | ']' | '}' => return None,
                quote @ ('"' | '\'' | '`') => self.close(quote, depth)?,
                '/' if tokens.last().is_none_or(awaits_a_value) => self.close('/', depth)?,
                c if is_in_word(c) => self.skip_while(is_in_word),
                _ => {}
            }
            let text = self.source.get(start..self.at)?;
            tokens.push(Token { text, start, inner });
        }
    }

    /// Goes to the end of a string or a pattern.
    fn close(&mut self, quote: char, depth: usize) -> Option<()> {
        let mut in_class = false;
        loop {
            match self.take()? {
                '\\' if self.rest().starts_with("\r\n") => self.at += "\r\n".len(),
                '\\' => _ = self.take()?,
                '\n' | '\r' if quote != '`' => return None,
                c @ ('[' | ']') if quote == '/' => in_class = c == '[',
                '$' if quote == '`' && self.rest().starts_with('{') => {
                    self.at += 1;
                    self.until(Some('}'), depth + 1)?;
                }
                c if c == quote && !in_class => return Some(()),
                _ => {}
            }
        }
    }
}

/// After such a token, a slash starts a pattern and does not divide.
fn awaits_a_value(token: &Token) -> bool {
    token.is("return") || (token.text.len() == 1 && !token.is_word())
}
