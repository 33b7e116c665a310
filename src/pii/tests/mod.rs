mod detection;
mod properties;
mod redaction;
