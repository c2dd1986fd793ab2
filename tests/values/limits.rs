//! Just below each limit the answer is right, and past it comes a refusal.

use std::sync::atomic::Ordering;
use std::time::Duration;

use lastmove::run::Run;
use lastmove::values::{Dyadic, Spelling, Values};
use lastmove::{Error, Halt};

use crate::{context, parse};

/// A sum of switches whose canonical form has 2^count leaves.
fn switches(count: u32) -> String {
    (0..count).map(|power| format!("+-{}", 1_u64 << power)).collect()
}

#[test]
fn closed_forms_cost_nothing_at_any_size() {
    let values = context();
    for (text, displayed, birthday) in [
        ("9223372036854775806 + 1", "9223372036854775807", i64::MAX as u64),
        ("{0|1/2305843009213693952}", "1/4611686018427387904", 63),
        ("*2147483648", "*2147483648", 1 << 31),
        ("{0|^2147483647*}", "^2147483648", (1 << 31) + 1),
        ("{0|*2147483647}", "^*2147483646", 1 << 31),
        ("{0,*2000000000|-1*1000000000}", "{0,*2000000000|-1*1000000000}", 2_000_000_001),
        ("*20 + {1|0}", "{1*20|*20}", 22),
        ("*2000000000 + {1|0}", "{1*2000000000|*2000000000}", 2_000_000_002),
        ("v2000000000 + +-1", "{1v2000000000|-1v2000000000}", 2_000_000_003),
    ] {
        let described = values.describe(parse(&values, text), Spelling::Display).unwrap();
        assert_eq!((&*described.value, described.birthday), (displayed, birthday), "{text}");
    }
    assert!(values.count() < 2000, "{}", values.count());
}

#[test]
fn a_large_nimber_is_recognised_from_its_options() {
    let values = context();
    let options = (0..300).map(|star| format!("*{star}")).collect::<Vec<_>>().join(",");
    for text in [&format!("{{{options}|{options}}}"), "*300 + {0|-1} + {1|0}"] {
        assert_eq!(values.display(parse(&values, text)).unwrap(), "*300");
    }
}

#[test]
fn overflow_is_an_error() {
    let values = context();
    for text in
        ["^2147483648 + ^", "*2147483648 + *", "{0|^2147483648}", "*2147483649", &"9".repeat(5000)]
    {
        assert!(values.parse(text).unwrap_err().to_string().contains("overflow"), "{text}");
    }
    let too_fine = parse(&values, "{1/4611686018427387904|0}");
    assert!(values.temperature(too_fine).unwrap_err().to_string().contains("overflow"));
    let widest = parse(&values, "+-9223372036854775807");
    assert_eq!(values.temperature(widest).unwrap(), Dyadic::new(i64::MAX, 1).unwrap());
}

#[test]
fn every_operation_works_at_the_deepest_nesting_on_a_small_stack() {
    let nested = |open: &str, core: &str, close: &str, depth| {
        open.repeat(depth) + core + &close.repeat(depth)
    };
    let deep = move || {
        let values = context();
        for text in [
            nested("(", "*", ")", 10_000),
            nested("{", "0", "|}", 10_000),
            nested("{", "^", "|*}", 10_000),
            nested("{0|", "^<2>", "}", 10_000),
            nested("{1|", "0", "}", 10_000),
            nested("{2|{", "0", "|-2}}", 5_000),
        ] {
            let g = parse(&values, &text);
            let shifted = values.difference(values.integer(1).unwrap(), g).unwrap();
            assert_eq!(values.birthday(values.negative(g).unwrap()).ok(), values.birthday(g).ok());
            assert_eq!(parse(&values, &values.describe(g, Spelling::Display).unwrap().value), g);
            values.cool(shifted, Dyadic::new(1, 4).unwrap()).unwrap();
        }
        let message = values.parse(&nested("(", "*", ")", 10_001)).unwrap_err().to_string();
        assert!(message.starts_with("column 10001:") && message.contains("10,000"), "{message}");
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(deep).unwrap().join().unwrap();
}

#[test]
fn an_expression_may_fill_a_megabyte() {
    let values = context();
    let ones = "+1".repeat(1 << 19);
    assert_eq!(parse(&values, &ones), values.integer(1 << 19).unwrap());
    assert_eq!(parse(&values, &("-".repeat(1_000_001) + "^")), parse(&values, "v"));
    assert!(values.parse(&(ones + " ")).unwrap_err().to_string().contains("1 MB"));
}

#[test]
fn a_context_keeps_to_its_budget_and_gives_it_back() {
    let run = Run::new().with_memory(10 << 20);
    let (before, values) = (run.available_bytes(), Values::new(&run));
    for text in [&switches(40), "^[2000000000]", "*2000000000 + Tiny(1)", "^2000000000 + ^<2>"] {
        assert!(matches!(values.parse(text), Err(Error::Halted(Halt::Memory { .. }))), "{text}");
    }
    drop(values);
    assert_eq!(run.available_bytes(), before);
}

#[test]
fn a_text_too_long_for_the_budget_is_refused_before_it_is_written() {
    let values = Values::new(&Run::new().with_memory(100 << 20));
    let text: String = (1..=26).map(|size| format!("+-{size}")).collect();
    let refused = values.display(parse(&values, &text));
    assert!(matches!(refused, Err(Error::Halted(Halt::Memory { .. }))));
}

#[test]
fn the_clock_and_the_stop_flag_end_a_long_sum_and_leave_the_context_usable() {
    let values = context();
    let timed = values.with_run(Run::new().with_timeout(Duration::ZERO));
    assert!(matches!(timed.parse(&switches(40)), Err(Error::Halted(Halt::Timeout))));
    let stopped = values.with_run(Run::new());
    stopped.run().stop_flag().store(true, Ordering::Relaxed);
    assert!(matches!(stopped.parse(&switches(40)), Err(Error::Halted(Halt::Interrupted))));
    assert_eq!(values.stops(parse(&values, &switches(4))), (Dyadic::from(5), Dyadic::from(-5)));
}

/// The comparison itself takes a few steps, once it has found the nimbers that the game holds.
#[test]
fn the_clock_ends_a_long_search_for_nimbers() {
    let values = context();
    let deep = parse(&values, &("{*300|".repeat(5000) + "v" + &",0}".repeat(5000)));
    let remote_star = parse(&values, "*2000000000");
    let timed = values.with_run(Run::new().with_timeout(Duration::ZERO));
    assert!(matches!(timed.le(deep, remote_star), Err(Error::Halted(Halt::Timeout))));
    assert!(values.le(deep, remote_star).unwrap());
}
