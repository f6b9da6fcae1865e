/* SPDX-License-Identifier: GPL-2.0 */
/* The commands.  Each gets its own name as argv[0], and returns the exit status. */
#ifndef PMCCTL_COMMANDS_H
#define PMCCTL_COMMANDS_H

int cmd_list(int argc, char **argv);
int cmd_plan(int argc, char **argv);
int cmd_run(int argc, char **argv);
int cmd_profile(int argc, char **argv);
int cmd_report(int argc, char **argv);
int cmd_diff(int argc, char **argv);
int cmd_watch(int argc, char **argv);
int cmd_status(int argc, char **argv);
int cmd_pause(int argc, char **argv);		/* and resume */
int cmd_hold(int argc, char **argv);
int cmd_serve(int argc, char **argv);
int cmd_doctor(int argc, char **argv);

#endif /* PMCCTL_COMMANDS_H */
