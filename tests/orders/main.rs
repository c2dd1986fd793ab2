//! Move orders, the measured searches, and the language of orders and conditions.

mod conditions;
