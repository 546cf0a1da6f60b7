mod comparing;
mod oracle;
mod protocols;
