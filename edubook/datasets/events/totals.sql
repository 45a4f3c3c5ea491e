-- Totals of the click log up to the cutoff. All sums are of integers, so that no result depends
-- on the order in which threads finish. `today` is the cutoff of a site's or an enrolment's course.

-- The only three ways into the log, each closed at the cutoff.
CREATE TEMP VIEW seen_clicks AS
SELECT course, id_student, activity, date, sum_click
FROM clicks JOIN sites USING (id_site)
WHERE date <= today;

CREATE TEMP VIEW seen_days AS
SELECT enrolment, date, today - date AS age, clicks, gap
FROM days JOIN enrolments USING (enrolment)
WHERE date <= today;

CREATE TEMP VIEW seen_visits AS
SELECT enrolment, course, id_site, first_day
FROM first_visits JOIN sites USING (id_site)
WHERE first_day <= today;

CREATE TEMP VIEW by_activity AS
SELECT enrolment, activity, clicks, early_clicks
FROM (
    SELECT
        course, id_student, activity,
        sum(sum_click)::BIGINT AS clicks,
        sum(if(date < 0, sum_click, 0))::BIGINT AS early_clicks
    FROM seen_clicks
    GROUP BY ALL
)
JOIN enrolments USING (course, id_student);

-- Weeks are counted back from today, so the latest one is always whole.
CREATE TEMP VIEW weeks AS
SELECT
    enrolment, age // 7 AS week,
    sum(clicks)::BIGINT AS clicks,
    count(*) AS days,
    min(date) AS first_day,
    max(date) AS last_day,
    max(clicks) AS busiest_day,
    sum(clicks * age)::BIGINT AS click_ages,
    max(gap) AS longest_gap,
    sum(gap * gap)::BIGINT AS squared_gaps
FROM seen_days
GROUP BY ALL;

CREATE TEMP VIEW by_enrolment AS
SELECT
    enrolment,
    sum(clicks) AS clicks,
    sum(days) AS active_days,
    min(first_day) AS first_day,
    max(last_day) AS last_day,
    max(busiest_day) AS busiest_day_clicks,
    sum(clicks) FILTER (week < 1) AS clicks_last_7,
    sum(clicks) FILTER (week < 2) AS clicks_last_14,
    sum(clicks) FILTER (week < 4) AS clicks_last_28,
    sum(days) FILTER (week < 1) AS active_days_last_7,
    sum(days) FILTER (week < 2) AS active_days_last_14,
    sum(days) FILTER (week < 4) AS active_days_last_28,
    count(*) AS active_weeks,
    sum(clicks * clicks) AS squared_weeks,
    sum(click_ages) AS click_ages,
    max(longest_gap) AS longest_gap,
    sum(squared_gaps) AS squared_gaps
FROM weeks
GROUP BY enrolment;

-- A site is open once anyone has visited it, and core once half of the course's visitors have.
CREATE TEMP TABLE open_sites AS
SELECT
    id_site, course, activity, visitors, usual_first_day,
    2 * visitors >= students AS is_core,
    10 * visitors < students AS is_rare
FROM (
    SELECT id_site, count(*) AS visitors, floor(avg(first_day))::INTEGER AS usual_first_day
    FROM seen_visits GROUP BY id_site
)
JOIN sites USING (id_site)
JOIN (SELECT course, count(DISTINCT enrolment) AS students FROM seen_visits GROUP BY course)
USING (course);

CREATE TEMP VIEW by_course AS
SELECT course, count(*) AS sites, count_if(is_core) AS core_sites, sum(visitors) AS visitors
FROM open_sites
GROUP BY course;

CREATE TEMP VIEW by_site_type AS
SELECT
    enrolment, activity,
    count(*) AS sites,
    sum(is_core::INTEGER)::BIGINT AS core_sites,
    sum(is_rare::INTEGER)::BIGINT AS rare_sites,
    sum(visitors)::BIGINT AS visitors,
    sum(usual_first_day - first_day)::BIGINT AS days_ahead
FROM seen_visits JOIN open_sites USING (id_site)
GROUP BY ALL;
