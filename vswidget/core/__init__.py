"""What every task shares: settings, the open job, people, fitting, looking ahead and audits."""
