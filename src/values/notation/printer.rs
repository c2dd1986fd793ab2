//! From a value to its one text.
//!
//! Each position is spelt once, as a template with holes for its options. That gives the length of
//! the text, which can be exponential in the number of positions, before any of it is written.

use std::cmp::{Ordering, Reverse};

use ahash::AHashMap;

use super::Spelling;
use crate::Error;
use crate::run::Reservation;
use crate::values::Dyadic;
use crate::values::node::{Link, NUMBER};
use crate::values::nus::Nus;
use crate::values::side::Side::{self, Left, Right};
use crate::values::work::{Fallible, Work};

/// The longest run of bars.
const MOST_BARS: usize = 4;

/// What a template costs the budget, and what each option adds.
const TEMPLATE_BYTES: u64 = 512;
const OPTION_BYTES: u64 = 64;

/// How many copies of a text may exist on its way to the output.
const COPIES: u64 = 4;

#[derive(Default)]
struct Template {
    text: String,
    /// Where in `text` the text of another value goes.
    holes: Vec<(usize, Link)>,
    bytes: u64,
    /// The longest run of bars, if the text still needs braces around it.
    bars: usize,
    /// The options, in the order in which they are printed.
    options: [Vec<Link>; 2],
    /// If the value is x + ^[n] + *m or x + v[n] + *m: x, ±n and m.
    up_sum: Option<Nus>,
}

impl Template {
    fn push(&mut self, text: &str) {
        self.text.push_str(text);
        self.bytes = self.bytes.saturating_add(text.len() as u64);
    }
}

struct Printer {
    spelling: Spelling,
    templates: AHashMap<Link, Template>,
    held: Reservation,
    bytes: u64,
}

impl Work<'_> {
    pub(super) fn spell(&mut self, g: Link, spelling: Spelling) -> Fallible<String> {
        if let Some(nus) = self.node(g).nus() {
            return Ok(spell_closed(nus, spelling));
        }
        let printer = Printer::of(self, g, spelling)?;
        let mut whole = Template::default();
        printer.place(&mut whole, g);
        let _held = self.run.reserve(whole.bytes.saturating_mul(COPIES)).map_err(Error::from)?;
        let mut text = String::with_capacity(whole.bytes as usize);
        // Each open template, with the next of its holes and the next of its bytes.
        let mut open = vec![(&whole, 0, 0)];
        while let Some((template, hole, from)) = open.pop() {
            self.step()?;
            let Some(&(to, inner)) = template.holes.get(hole) else {
                text.push_str(&template.text[from..]);
                continue;
            };
            text.push_str(&template.text[from..to]);
            open.extend([(template, hole + 1, to), (&printer.templates[&inner], 0, 0)]);
        }
        Ok(text)
    }

    /// The options of a value that has no closed form, in the order in which they are printed.
    pub(in crate::values) fn printed_options(
        &mut self,
        g: Link,
        side: Side,
    ) -> Fallible<Vec<Link>> {
        Ok(Printer::of(self, g, Spelling::Plain)?.templates[&g].options[side as usize].clone())
    }
}

impl Printer {
    fn of(work: &mut Work, g: Link, spelling: Spelling) -> Fallible<Self> {
        let held = work.run.reservation();
        let mut printer = Self { spelling, templates: AHashMap::with_capacity(14), held, bytes: 0 };
        printer.prepare(work, g)?;
        Ok(printer)
    }

    /// Makes the template of `g`, and all that it refers to.
    fn prepare(&mut self, work: &mut Work, g: Link) -> Fallible<()> {
        if self.templates.contains_key(&g) {
            return Ok(());
        }
        let mut template = Template::default();
        if let Some(nus) = work.node(g).nus() {
            template.push(&spell_closed(nus, self.spelling));
            template.up_sum = (nus.ups.abs() == 1).then_some(nus);
        } else {
            work.deeper(|work| self.fill(work, g, &mut template))?;
        }
        self.bytes += TEMPLATE_BYTES + OPTION_BYTES * template.holes.len() as u64;
        if self.bytes > self.held.bytes() + (64 << 10) {
            self.held.resize(self.bytes).map_err(Error::from)?;
        }
        self.templates.insert(g, template);
        Ok(())
    }

    fn fill(&mut self, work: &mut Work, g: Link, template: &mut Template) -> Fallible<()> {
        let mut options = Side::BOTH.map(|side| work.node(g).options(side).collect::<Vec<_>>());
        for list in &mut options {
            list.iter().try_for_each(|&option| self.prepare(work, option))?;
            list.sort_by(|&g, &h| self.order(work, g, h));
        }
        if !(self.spelling == Spelling::Display && self.name(work, g, &options, template)?) {
            self.braces(&options, template);
        }
        template.options = options;
        Ok(())
    }

    /// An order on values that depends on nothing but the values: numbers, the other closed forms,
    /// and then the rest, by their stops and their options.
    fn order(&self, work: &Work, mut g: Link, mut h: Link) -> Ordering {
        let rank = |game| match work.node(game).nus() {
            Some(nus) => Ok((!nus.is_number(), nus.number, nus.ups.abs(), nus.ups, nus.star)),
            None => {
                let stops = Side::BOTH.map(|side| Reverse(work.store.stop(game, side)));
                Err((stops, self.templates[&game].options.each_ref().map(Vec::len)))
            }
        };
        loop {
            let options = |game| self.templates[&game].options.iter().flatten().copied();
            match (rank(g).cmp(&rank(h)), options(g).zip(options(h)).find(|(g, h)| g != h)) {
                (Ordering::Equal, Some(first_difference)) => (g, h) = first_difference,
                (order, _) => return order,
            }
        }
    }

    /// Adds the text of `g`, with its braces if it has any.
    fn place(&self, template: &mut Template, g: Link) {
        let has_braces = self.templates[&g].bars > 0;
        template.push(if has_braces { "{" } else { "" });
        self.place_bare(template, g);
        template.push(if has_braces { "}" } else { "" });
    }

    fn place_bare(&self, template: &mut Template, g: Link) {
        template.holes.push((template.text.len(), g));
        template.bytes = template.bytes.saturating_add(self.templates[&g].bytes);
    }

    fn place_list(&self, template: &mut Template, list: &[Link]) {
        for (index, &option) in list.iter().enumerate() {
            template.push(if index > 0 { "," } else { "" });
            self.place(template, option);
        }
    }

    fn braces(&self, options: &[Vec<Link>; 2], template: &mut Template) {
        // An only option drops its braces, and the bars around it grow longer than its own.
        let inner_bars = options.each_ref().map(|list| match (self.spelling, &list[..]) {
            (Spelling::Display, [only]) => self.templates[only].bars % MOST_BARS,
            _ => 0,
        });
        template.bars = 1 + inner_bars[0].max(inner_bars[1]);
        for side in Side::BOTH {
            match inner_bars[side as usize] {
                0 => self.place_list(template, &options[side as usize]),
                _ => self.place_bare(template, options[side as usize][0]),
            }
            template.push(if side == Left { &"||||"[..template.bars] } else { "" });
        }
    }

    /// Spells `g` as a switch, an uptimal or a tiny, and says whether it is one.
    fn name(
        &mut self,
        work: &mut Work,
        g: Link,
        options: &[Vec<Link>; 2],
        template: &mut Template,
    ) -> Fallible<bool> {
        let [left, right] = Side::BOTH.map(|side| work.store.stop(g, side));
        if left == -right && work.negative(g)? == g {
            let (open, close) = match options[0][..] {
                [only] if work.node(only).is(NUMBER) || self.templates[&only].bars > 0 => {
                    ("+-", "")
                }
                [_] => ("+-(", ")"),
                _ => ("+-{", "}"),
            };
            template.push(open);
            self.place_list(template, &options[0]);
            template.push(close);
            return Ok(true);
        }
        if left.number() != right.number() {
            return Ok(false);
        }
        for side in Side::BOTH {
            let [own, other] = side.arrange([&options[0][..], &options[1]]);
            let &[reply] = other else { continue };
            let infinitesimal = Infinitesimal { side, number: left.number(), own, reply };
            if self.uptimal(work, infinitesimal, template)
                || self.tiny(work, infinitesimal, template)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Recognises ^[n]*m = {^[n-1]*m | *m*}, where Left also has 0 if m is 1, and
    /// ^<n>*m = {0, *, ..., *m | v[n-1]*m*}.
    fn uptimal(&self, work: &Work, game: Infinitesimal, template: &mut Template) -> bool {
        let Infinitesimal { side, number, own, reply } = game;
        let is_nimber = |g, star| work.node(g).nus() == Some(Nus::new(number, 0, star));
        let up_sum = |g: Link, side: Side| {
            self.templates[&g].up_sum.filter(|sum| sum.number == number && side.view(sum.ups) > 0)
        };
        let (&last, before) = own.split_last().expect("only integers lack an option");
        let previous = up_sum(last, side).filter(|sum| {
            let has_zero = matches!(before, &[zero] if is_nimber(zero, 0));
            is_nimber(reply, sum.star ^ 1)
                && if sum.star == 1 { has_zero } else { before.is_empty() }
        });
        let opposite = up_sum(reply, !side).filter(|sum| {
            own.len() - 1 == (sum.star ^ 1) as usize
                && own.iter().zip(0..).all(|(&g, m)| is_nimber(g, m))
        });
        let (index, star) = match (previous, opposite) {
            (Some(sum), _) => (format!("[{}]", sum.ups.abs() + 1), sum.star),
            (_, Some(sum)) => (format!("<{}>", sum.ups.abs() + 1), sum.star ^ 1),
            _ => return false,
        };
        template.up_sum = previous.map(|sum| Nus { ups: sum.ups + side.view(1), ..sum });
        template.push(&format!("{}{}{index}{}", prefix(number), arrow(side), spell_star(star)));
        true
    }

    /// Recognises x + Tiny(G) = {x || x | x - G}, for a G whose stops are positive.
    fn tiny(
        &mut self,
        work: &mut Work,
        game: Infinitesimal,
        template: &mut Template,
    ) -> Fallible<bool> {
        let Infinitesimal { side, number, own, reply } = game;
        let answers = side.arrange(self.templates[&reply].options.each_ref());
        let (&[x], &[again], &[threat]) = (own, &answers[0][..], &answers[1][..]) else {
            return Ok(false);
        };
        let is_threat = side.view(work.store.stop(threat, side).number()) < side.view(number);
        if !(x == again && work.node(x).is(NUMBER) && is_threat) {
            return Ok(false);
        }
        let [high, low] = side.arrange([x, threat]);
        let size = match work.difference(high, low) {
            Err(overflow) if matches!(*overflow, Error::Input { .. }) => return Ok(false),
            size => size?,
        };
        self.prepare(work, size)?;
        template.push(&prefix(number));
        template.push(side.arrange(["Tiny(", "Miny("])[0]);
        self.place(template, size);
        template.push(")");
        Ok(true)
    }
}

/// A game whose stops are both `number`, and in which the opponent of `side` has one option.
#[derive(Clone, Copy)]
struct Infinitesimal<'o> {
    side: Side,
    number: Dyadic,
    own: &'o [Link],
    reply: Link,
}

fn spell_closed(nus: Nus, spelling: Spelling) -> String {
    if nus.is_number() {
        return nus.number.to_string();
    }
    let is_plain = spelling == Spelling::Plain;
    let arrow = arrow(if nus.ups > 0 { Left } else { Right });
    let arrows = match nus.ups.unsigned_abs() {
        ups @ (0 | 1) => arrow.repeat(ups as usize),
        2 if !is_plain => arrow.repeat(2),
        ups => format!("{arrow}{ups}"),
    };
    let plus = if is_plain && nus.number != Dyadic::ZERO { "+" } else { "" };
    prefix(nus.number) + plus + &arrows + &spell_star(nus.star)
}

/// The number that stands before an infinitesimal.
fn prefix(number: Dyadic) -> String {
    if number == Dyadic::ZERO { String::new() } else { number.to_string() }
}

fn arrow(side: Side) -> &'static str {
    side.arrange(["^", "v"])[0]
}

fn spell_star(star: u32) -> String {
    if star < 2 { "*".repeat(star as usize) } else { format!("*{star}") }
}
