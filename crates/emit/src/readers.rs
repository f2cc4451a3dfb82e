//! The functions that read a program's input. Each ends the program if it cannot.

use super::phrases::Phrase;

/// As [`super::helpers::helper`]. `$GREATEST`, `$ALPHABET` and `$SEPARATORS` are filled in.
pub(super) fn reader(function: &str) -> Option<Phrase> {
    Some(Phrase(match function {
        "fail" => [
            r#"[[noreturn]] void fail(const std::string& why) {
    std::cerr << why << '\n';
    std::exit(1);
}"#,
            "",
            "",
        ],
        "has_field" => [
            "bool has_field(std::istream& input = std::cin) { return (input >> std::ws).peek() != EOF; }",
            r#"def has_field(fields: list) -> bool:
    while not fields and (line := sys.stdin.readline()):
        fields += line.split()[::-1]
    return bool(fields)"#,
            "",
        ],
        "read_number" => [
            r#"Number read_number(std::istream& input = std::cin) {
    std::string field;
    if (!(input >> field)) fail("the input ends too soon");
    Number number = 0;
    for (char digit : field) {
        if (digit < '0' || digit > '9' || number >= $GREATEST / 10) fail("cannot read the number " + field);
        number = 10 * number + (digit - '0');
    }
    return number;
}"#,
            r#"def read_number(fields: list) -> int:
    if not (fields or has_field(fields)) or not fields[-1].isdigit():
        sys.exit("cannot read a number")
    return int(fields.pop())"#,
            r#"fn read_number<'a>(fields: &mut impl Iterator<Item = &'a str>) -> Number {
    let field = fields.next().expect("the input ends too soon");
    field.parse().ok().filter(|_| !field.starts_with(['+', '-'])).expect("cannot read a number")
}"#,
        ],
        "read_list" => [
            r#"List read_list(Number length) {
    List list;
    while (length-- > 0) list.push_back(read_number());
    return list;
}"#,
            r#"def read_list(fields: list, length: int) -> list:
    return [read_number(fields) for _ in range(length)]"#,
            r#"fn read_list<'a>(fields: &mut impl Iterator<Item = &'a str>, length: Number) -> Vec<Number> {
    (0..length).map(|_| read_number(fields)).collect()
}"#,
        ],
        "read_word" => [
            r#"// A letter is held as its place in the alphabet. An empty word is blank, or in quotes.
List read_word(bool is_empty) {
    std::string word, alphabet = $ALPHABET;
    if (is_empty && (std::cin >> std::ws).peek() != '"') return {};
    if (!(std::cin >> word)) fail("the input ends too soon");
    if (word.size() > 1 && word[0] == '"' && word.back() == '"') word = word.substr(1, word.size() - 2);
    if (word.find_first_not_of(alphabet) != word.npos) fail("cannot read the word " + word);
    List letters;
    for (char letter : word) letters.push_back(alphabet.find(letter));
    return letters;
}"#,
            r#"def read_word(fields: list, is_empty: bool) -> list:
    """A letter is held as its place in the alphabet. An empty word is blank, or in quotes."""
    if not (has_field(fields) or is_empty):
        sys.exit("the input ends too soon")
    if is_empty and fields[-1:] != ['""']:
        return []
    word = fields.pop()
    if len(word) > 1 and word[0] == word[-1] == '"':
        word = word[1:-1]
    return [$ALPHABET.index(letter) for letter in word]"#,
            r#"/// A letter is held as its place in the alphabet. An empty word is blank, or in quotes.
fn read_word(fields: &mut std::iter::Peekable<std::str::SplitWhitespace>, is_empty: bool) -> Vec<Number> {
    if is_empty && fields.peek() != Some(&"\"\"") {
        return Vec::new();
    }
    let word = fields.next().expect("the input ends too soon");
    let word = word.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(word);
    let place = |letter| $ALPHABET.chars().position(|known| known == letter);
    word.chars().map(|letter| place(letter).expect("cannot read a word") as Number).collect()
}"#,
        ],
        "numbers_in" => [
            r#"List numbers_in(std::string line) {
    for (char separator : std::string("$SEPARATORS")) std::replace(line.begin(), line.end(), separator, ' ');
    std::istringstream fields(line);
    List numbers;
    while (has_field(fields)) numbers.push_back(read_number(fields));
    return numbers;
}"#,
            r#"def numbers_in(line: str) -> list:
    fields = line.translate(dict.fromkeys(map(ord, "$SEPARATORS"), " ")).split()
    if not all(map(str.isdigit, fields)):
        sys.exit("cannot read a number")
    return list(map(int, fields))"#,
            r#"fn numbers_in(line: &str) -> Vec<Number> {
    let line = line.replace(|c| "$SEPARATORS".contains(c), " ");
    let fields = &mut line.split_whitespace();
    (0..fields.clone().count()).map(|_| read_number(fields)).collect()
}"#,
        ],
        _ => return None,
    }))
}
