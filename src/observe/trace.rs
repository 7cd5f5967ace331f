//! Writing the timeline in Chrome's trace JSON.

use super::loops::Names;
use super::timeline::{Event, Span, Timeline};
use crate::sys::clock::{MICROSECOND, Nanos};
use crate::sys::output::Output;
use crate::sys::symbols;
use std::ffi::CStr;
use std::fmt::{self, Display, Write};
use std::{io, process};

const FLUSH_AT: usize = 1 << 16;

pub fn write(timeline: &Timeline, output: &Output) -> io::Result<()> {
    let (pid, program) = (process::id(), symbols::program_name());
    let mut text = format!(
        "{{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n\
         {{\"ph\":\"M\",\"pid\":{pid},\"name\":\"process_name\",\"args\":{{\"name\":{}}}}}",
        Quoted(&program)
    );
    let (mut names, mut tracks, mut end) = (Names::default(), Vec::new(), 0);
    for ((tid, name), events) in timeline.pages() {
        let begin = format!(",\n{{\"pid\":{pid},\"tid\":{tid},");
        if !tracks.contains(&tid) {
            tracks.push(tid);
            let name = CStr::from_bytes_until_nul(&name).unwrap_or_default().to_string_lossy();
            let name = Quoted(&name);
            _ = write!(text, r#"{begin}"ph":"M","name":"thread_name","args":{{"name":{name}}}}}"#);
        }
        for event in events {
            text += &begin;
            _ = write_event(&mut text, &mut names, event);
            end = end.max(event.start + event.length);
        }
        if text.len() >= FLUSH_AT {
            output.write(text.as_bytes())?;
            text.clear();
        }
    }
    let dropped = timeline.dropped();
    if dropped != 0 {
        _ = write!(
            text,
            ",\n{{\"pid\":{pid},\"tid\":{pid},\"ph\":\"i\",\"s\":\"p\",\"ts\":{},\
             \"name\":\"The trace is full: {dropped} later events were dropped\"}}",
            Micros(end)
        );
    }
    _ = writeln!(text, "\n],\"otherData\":{{\"dropped_events\":{dropped}}}}}");
    output.write(text.as_bytes())
}

fn write_event(text: &mut String, names: &mut Names, event: Event) -> fmt::Result {
    let Event { start, length, span, pool, job } = event;
    write!(text, r#""ts":{},"#, Micros(start))?;
    let (category, task) = match span {
        Span::WakeUp => return write!(text, r#""ph":"i","s":"t","name":"wake-up"}}"#),
        Span::Call { task, .. } => ("call", task),
        Span::Part { task, .. } => ("part", task),
    };
    write!(
        text,
        r#""ph":"X","dur":{},"cat":"{category}","name":{},"args":{{"pool":{pool},"loop":{},"shape":"{}","#,
        Micros(length),
        Quoted(names.of(task)),
        task.number(),
        task.shape(),
    )?;
    match span {
        Span::Part { seat, steals, wake_ups, .. } => {
            write!(
                text,
                r#""job":{job},"thread":{seat},"steals":{steals},"wake_ups":{wake_ups}}}}}"#
            )
        }
        Span::Call { invited: invited @ 2.., .. } => {
            write!(text, r#""job":{job},"invited":{invited}}}}}"#)
        }
        _ => write!(text, r#""invited":1}}}}"#),
    }
}

struct Micros(Nanos);

impl Display for Micros {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}.{:03}", self.0 / MICROSECOND, self.0 % MICROSECOND)
    }
}

/// A JSON string.
struct Quoted<'a>(&'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_char('"')?;
        for letter in self.0.chars() {
            match letter {
                // Perfetto shows the long form as it stands.
                '"' | '\\' => write!(out, "\\{letter}")?,
                '\n' => out.write_str("\\n")?,
                ..' ' => write!(out, "\\u{:04x}", letter as usize)?,
                _ => out.write_char(letter)?,
            }
        }
        out.write_char('"')
    }
}
