//! Parquet files, read back as JSON.

use std::fs::File;
use std::path::Path;

use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;

use super::Json;

pub fn open(path: &Path) -> SerializedFileReader<File> {
    SerializedFileReader::new(File::open(path).unwrap()).unwrap()
}

pub fn rows(path: &Path) -> Vec<Json> {
    let object = |row: parquet::record::Row| {
        row.get_column_iter().map(|(name, field)| (name.clone(), json(field))).collect()
    };
    open(path).into_iter().map(|row| Json::Object(object(row.unwrap()))).collect()
}

pub fn manifest(path: &Path) -> Json {
    let entries = open(path).metadata().file_metadata().key_value_metadata().cloned().unwrap();
    let entry = entries.into_iter().find(|entry| entry.key == "lastmove.manifest").unwrap();
    serde_json::from_str(&entry.value.unwrap()).unwrap()
}

fn json(field: &Field) -> Json {
    match field {
        Field::Null => Json::Null,
        &Field::Bool(yes) => yes.into(),
        &Field::Long(integer) => integer.into(),
        &Field::Double(float) => float.into(),
        Field::Str(text) => text.as_str().into(),
        Field::Decimal(decimal) => serde_json::from_str(
            &i128::from_be_bytes(decimal.data().try_into().unwrap()).to_string(),
        )
        .unwrap(),
        Field::ListInternal(list) => list.elements().iter().map(json).collect(),
        other => panic!("no column holds {other:?}"),
    }
}
